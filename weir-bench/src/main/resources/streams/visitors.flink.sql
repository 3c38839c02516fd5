create table requests (`path` string, visitor bigint)
with ('connector' = 'bench', 'path' = '${input}/requests');

create view answer as select `path`, f(visitor) as visitors from requests group by `path`;
