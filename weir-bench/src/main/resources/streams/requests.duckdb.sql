create table answer as
with slices as (
  select ts // 20000 as slice, path, count(*) as requests, count(*) filter (where status >= 500) as failures,
         sum(latency) as latency, max(sent) as largest
  from read_ndjson('${input}/requests/*.json',
                   columns = {ts: 'bigint', path: 'text', status: 'int', sent: 'bigint', latency: 'double'})
  group by all
)
select strftime(epoch_ms((slice - back) * 20000), '%Y-%m-%d %H:%M:%S'), path, sum(requests)::bigint,
       sum(failures)::bigint, sum(latency) / sum(requests), max(largest)
from slices, range(3) as steps(back)
group by slice - back, path;
