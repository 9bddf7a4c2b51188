-- One row per handle that means one user: the id seen with it, or else the author of that name.
with names as (
    select
        user_id,
        lower(handle) as handle_key
    from sightings
    where pairs_id_with_handle
    union all
    select
        user_id,
        lower(address) as handle_key
    from sightings
    where address is not null
),

paired as (
    select
        handle_key,
        case when min(user_id) = max(user_id) then min(user_id) end as user_id,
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
