-- One row per author or ego, with the handle under which they were last seen.
with handles as (
    select
        user_id,
        handle
    from sightings
    where pairs_id_with_handle or handle_key(handle) is not null
    qualify row_number() over (
        partition by user_id order by last_seen_at desc nulls last, handle
    ) = 1
)

select
    user_id,
    handles.handle,
    coalesce(authors.posts, 0) as posts,
    authors.first_post_at,
    authors.last_post_at
from authors
full join egos using (user_id)
left join handles using (user_id)
