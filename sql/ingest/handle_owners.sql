-- One row per handle that means one user: the id seen with it, or else the author of that name.
with names as (
    select
        user_id,
        unnest(list_distinct([lower(handle), lower(address)])) as handle_key
    from sightings
    where pairs_id_with_handle
),

paired as (
    select
        handle_key,
        case when count(distinct user_id) = 1 then min(user_id) end as user_id,
        true as is_paired
    from names
    group by all
)

select * from paired
where user_id is not null
union all
select
    handle_key(user_id) as handle_key,
    min(user_id) as user_id,
    false as is_paired
from sightings
where
    is_author
    and handle_key(user_id) is not null
    and handle_key(user_id) not in (select handle_key from paired)
group by all
