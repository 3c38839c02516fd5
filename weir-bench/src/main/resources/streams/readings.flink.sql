create table readings (${key} ${keyType}, temperature double)
with ('connector' = 'bench', 'path' = '${input}/readings');

create view answer as select ${key}, f(temperature) as mean from readings group by ${key};
