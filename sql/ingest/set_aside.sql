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
    'another author''s post has the same id' as reason
from repeated_posts
where fate = 'clash'
