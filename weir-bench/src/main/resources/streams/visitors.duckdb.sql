create table answer as
select path, count(distinct visitor)
from read_ndjson('${input}/requests/*.json', columns = {path: 'text', visitor: 'bigint'})
group by path;
