-- One row per rejected record.
select
    sources.place,
    items.line,
    items.reason
from cached_items as items
inner join sources on items.source = sources.source
where items.item = 'rejected'
union all
select
    place,
    line,
    'another post has the same id; if the ids only number the rows, set post_id = "" under'
    || ' [inputs.columns]' as reason
from repeated_posts
where fate = 'clash'
