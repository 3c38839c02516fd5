-- Each source has its own watermark, since Flink reads them at different speeds.
create table pages (
  ts bigint, page row<page_id string, item string, item_type string>,
  displays array<row<item string, item_type string>>,
  event_time as cast(to_timestamp_ltz(ts, 3) as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/pages');
create table favors (
  create_time string, sku_id string,
  event_time as cast(create_time as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/favors');
create table carts (
  create_time string, sku_id bigint,
  event_time as cast(create_time as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/carts');
create table orders (
  create_time string, sku_id bigint, order_id bigint, sku_num bigint, split_total_amount decimal(16, 2),
  event_time as cast(create_time as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/orders');
create table payments (
  payment_create_time string, sku_id bigint, order_id bigint, split_total_amount decimal(16, 2),
  event_time as cast(payment_create_time as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/payments');
create table refunds (
  create_time string, sku_id string, order_id string, refund_amount decimal(16, 2),
  event_time as cast(create_time as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/refunds');
create table comments (
  create_time string, sku_id string, appraise string,
  event_time as cast(create_time as timestamp(3)),
  watermark for event_time as event_time - interval '2' second
) with ('connector' = 'bench', 'path' = '${input}/comments');

-- Flink reads the page log once for both of its uses.
create view events as
select event_time, cast(page.item as bigint) as sku_id, cast('click' as string) as kind,
       cast(null as bigint) as order_id, cast(null as bigint) as quantity, cast(null as decimal(16, 2)) as amount
from pages where page.page_id = 'good_detail' and page.item_type = 'sku_id'
union all select event_time, cast(shown.item as bigint), cast('display' as string),
       cast(null as bigint), cast(null as bigint), cast(null as decimal(16, 2))
from pages cross join unnest(displays) as shown(item, item_type) where shown.item_type = 'sku_id'
union all select event_time, cast(sku_id as bigint), cast('favor' as string),
       cast(null as bigint), cast(null as bigint), cast(null as decimal(16, 2)) from favors
union all select event_time, sku_id, cast('cart' as string),
       cast(null as bigint), cast(null as bigint), cast(null as decimal(16, 2)) from carts
union all select event_time, sku_id, cast('order' as string), order_id, sku_num, split_total_amount from orders
union all select event_time, sku_id, cast('payment' as string), order_id, cast(null as bigint), split_total_amount from payments
union all select event_time, cast(sku_id as bigint), cast('refund' as string), cast(order_id as bigint), cast(null as bigint), refund_amount from refunds
union all select event_time, cast(sku_id as bigint), case appraise when '1201' then cast('praise' as string) else 'comment' end,
       cast(null as bigint), cast(null as bigint), cast(null as decimal(16, 2)) from comments;

create view totals as
select date_format(window_start, 'yyyy-MM-dd HH:mm:ss') as stt, date_format(window_end, 'yyyy-MM-dd HH:mm:ss') as edt, sku_id,
       count(*) filter (where kind = 'display') as display_ct,
       count(*) filter (where kind = 'click') as click_ct,
       count(*) filter (where kind = 'favor') as favor_ct,
       count(*) filter (where kind = 'cart') as cart_ct,
       cast(sum(quantity) as bigint) as order_sku_num,
       sum(amount) filter (where kind = 'order') as order_amount,
       count(distinct order_id) filter (where kind = 'order') as order_ct,
       sum(amount) filter (where kind = 'payment') as payment_amount,
       count(distinct order_id) filter (where kind = 'payment') as paid_order_ct,
       sum(amount) filter (where kind = 'refund') as refund_amount,
       count(distinct order_id) filter (where kind = 'refund') as refund_order_ct,
       count(*) filter (where kind in ('praise', 'comment')) as comment_ct,
       count(*) filter (where kind = 'praise') as good_comment_ct
from table(tumble(table events, descriptor(event_time), interval '10' second))
group by window_start, window_end, sku_id;

create table skus (ID string, SKU_NAME string, PRICE string, SPU_ID string, TM_ID string, CATEGORY3_ID string)
with ('connector' = 'bench', 'path' = '${input}/skus');
create table spus (ID string, SPU_NAME string)
with ('connector' = 'bench', 'path' = '${input}/spus');
create table trademarks (ID string, TM_NAME string)
with ('connector' = 'bench', 'path' = '${input}/trademarks');
create table categories (ID string, NAME string)
with ('connector' = 'bench', 'path' = '${input}/categories');

create view answer as
select stt, edt, sku_id, display_ct, click_ct, favor_ct, cart_ct, order_sku_num, order_amount, order_ct,
       payment_amount, paid_order_ct, refund_amount, refund_order_ct, comment_ct, good_comment_ct,
       SKU_NAME, cast(PRICE as decimal(16, 2)) as sku_price, cast(SPU_ID as bigint) as spu_id, SPU_NAME,
       cast(TM_ID as bigint) as tm_id, TM_NAME, cast(CATEGORY3_ID as bigint) as category3_id, NAME
from (select *, cast(sku_id as string) as sku_key, proctime() as seen from totals) as t
left join skus for system_time as of t.seen on sku_key = skus.ID
left join spus for system_time as of t.seen on SPU_ID = spus.ID
left join trademarks for system_time as of t.seen on TM_ID = trademarks.ID
left join categories for system_time as of t.seen on CATEGORY3_ID = categories.ID;
