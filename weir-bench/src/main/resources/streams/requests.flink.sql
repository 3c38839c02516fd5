create table requests (
  ts bigint, `path` string, status int, sent bigint, latency double,
  event_time as cast(to_timestamp_ltz(ts, 3) as timestamp(3)),
  watermark for event_time as event_time - interval '1' second
) with ('connector' = 'bench', 'path' = '${input}/requests');

create view answer as
select date_format(window_start, 'yyyy-MM-dd HH:mm:ss') as started, `path`, count(*) as requests,
       count(*) filter (where status >= 500) as failures, avg(latency) as mean_latency, max(sent) as largest
from table(hop(table requests, descriptor(event_time), interval '20' second, interval '1' minute))
group by window_start, window_end, `path`;
