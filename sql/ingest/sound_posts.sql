-- One row per copy of a post that is kept or is a duplicate.
select
    *,
    'kept' as fate
from post_copies
where hash(post_id) not in (select id_hash from repeated_ids)
union all
select *
from repeated_posts
where fate <> 'clash'
