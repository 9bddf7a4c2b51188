-- One row per way of writing an account that is not the id under which the study knows it.
with written as (
    select user_id as spelling from sightings
    where not pairs_id_with_handle
    union
    select unnest([follower_id, followee_id]) from written_follows
    where try_cast(follower_id as ubigint) is null or try_cast(followee_id as ubigint) is null
    union
    select unnest($names::varchar[])
    union
    select unnest([user_id, handle]) from attribute_cells
)

select
    written.spelling,
    handle_owners.user_id
from written
inner join handle_owners on handle_key(written.spelling) = handle_owners.handle_key
where
    written.spelling <> handle_owners.user_id
    and written.spelling not in (
        select user_id from sightings
        where pairs_id_with_handle
    )
    -- Ids are exact, so two that differ in case are two users.
    and (
        handle_owners.is_paired
        or written.spelling not in (
            select user_id from sightings
            where is_author and handle is null
        )
    )
