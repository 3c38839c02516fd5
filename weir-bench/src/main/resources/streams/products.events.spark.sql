-- A page's own product goes before those that it displays, since Spark would read the page log once
-- for each branch of the union.
select timestamp_millis(ts) as event_time, bigint(shown.item) as sku_id, if(place = 0, 'click', 'display') as kind,
       bigint(null) as order_id, bigint(null) as quantity, cast(null as decimal(16, 2)) as amount
from pages lateral view posexplode(concat(
  array(named_struct('item', page.item, 'item_type', if(page.page_id = 'good_detail', page.item_type, null))),
  coalesce(displays, array()))) items as place, shown
where shown.item_type = 'sku_id'
union all select timestamp(create_time), bigint(sku_id), 'favor', null, null, null from favors
union all select timestamp(create_time), sku_id, 'cart', null, null, null from carts
union all select timestamp(create_time), sku_id, 'order', order_id, sku_num, split_total_amount from orders
union all select timestamp(payment_create_time), sku_id, 'payment', order_id, null, split_total_amount from payments
union all select timestamp(create_time), bigint(sku_id), 'refund', bigint(order_id), null, refund_amount from refunds
union all select timestamp(create_time), bigint(sku_id), if(appraise = '1201', 'praise', 'comment'), null, null, null from comments
