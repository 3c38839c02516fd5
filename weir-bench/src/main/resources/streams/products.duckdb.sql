create table answer as
with pages as materialized (
  from read_ndjson('${input}/pages/*.json',
    columns = {ts: 'bigint', page: 'struct(page_id text, item text, item_type text)', displays: 'struct(item text, item_type text)[]'})
), events as (
  select epoch_ms(ts) as event_time, page.item::bigint as sku_id, 'click' as kind,
         null::bigint as order_id, null::bigint as quantity, null::decimal(16, 2) as amount
  from pages where page.page_id = 'good_detail' and page.item_type = 'sku_id'
  union all select epoch_ms(ts), shown.item::bigint, 'display', null, null, null
  from (select ts, unnest(displays) as shown from pages) where shown.item_type = 'sku_id'
  union all select create_time, sku_id, 'favor', null, null, null
  from read_ndjson('${input}/favors/*.json',
    columns = {create_time: 'timestamp', sku_id: 'bigint'})
  union all select create_time, sku_id, 'cart', null, null, null
  from read_ndjson('${input}/carts/*.json',
    columns = {create_time: 'timestamp', sku_id: 'bigint'})
  union all select create_time, sku_id, 'order', order_id, sku_num, split_total_amount
  from read_ndjson('${input}/orders/*.json',
    columns = {create_time: 'timestamp', sku_id: 'bigint', order_id: 'bigint', sku_num: 'bigint', split_total_amount: 'decimal(16, 2)'})
  union all select payment_create_time, sku_id, 'payment', order_id, null, split_total_amount
  from read_ndjson('${input}/payments/*.json',
    columns = {payment_create_time: 'timestamp', sku_id: 'bigint', order_id: 'bigint', split_total_amount: 'decimal(16, 2)'})
  union all select create_time, sku_id, 'refund', order_id, null, refund_amount
  from read_ndjson('${input}/refunds/*.json',
    columns = {create_time: 'timestamp', sku_id: 'bigint', order_id: 'bigint', refund_amount: 'decimal(16, 2)'})
  union all select create_time, sku_id, if(appraise = '1201', 'praise', 'comment'), null, null, null
  from read_ndjson('${input}/comments/*.json',
    columns = {create_time: 'timestamp', sku_id: 'bigint', appraise: 'text'})
), totals as (
  select epoch_ms(epoch_ms(event_time) // 10000 * 10000) as started, sku_id,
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
  from events group by all
)
select strftime(started, '%Y-%m-%d %H:%M:%S') as stt, strftime(started + interval 10 second, '%Y-%m-%d %H:%M:%S') as edt,
       totals.* exclude (started), SKU_NAME, PRICE::decimal(16, 2), SPU_ID::bigint, SPU_NAME,
       TM_ID::bigint, TM_NAME, CATEGORY3_ID::bigint, NAME
from totals
left join '${input}/skus/*.json' as skus on sku_id = skus.ID::bigint
left join '${input}/spus/*.json' as spus on SPU_ID = spus.ID
left join '${input}/trademarks/*.json' as trademarks on TM_ID = trademarks.ID
left join '${input}/categories/*.json' as categories on CATEGORY3_ID = categories.ID;
