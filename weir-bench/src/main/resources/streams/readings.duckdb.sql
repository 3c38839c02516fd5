create table answer as
select ${key}, avg(temperature)
from read_ndjson('${input}/readings/*.json', columns = {${key}: '${keyType}', temperature: 'double'})
group by ${key};
