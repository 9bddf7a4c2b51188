-- One row per author, reposted author or ego, with the handle under which they were last seen.
with handles as (
    select
        user_id,
        -- The latest sighting wins, and the alphabet settles ties.
        arg_min(handle, (-coalesce(epoch_us(last_seen_at), 0), handle)) as handle
    from sightings
    where pairs_id_with_handle or handle_key(handle) is not null
    group by user_id
),

known as (
    select user_id from authors
    union
    select user_id from egos
    union
    select reposted_author_id as user_id from posts
    where reposted_author_id is not null
)

select
    known.user_id,
    handles.handle,
    coalesce(authors.posts, 0) as posts,
    authors.first_post_at,
    authors.last_post_at
from known
left join authors on known.user_id = authors.user_id
left join handles on known.user_id = handles.user_id
