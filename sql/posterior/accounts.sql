-- One row per ego, author or followee, numbered from 0 with the egos first.
with timelines as (
    select
        author_id as user_id,
        min(posted_at) as first_post_at
    from posts
    group by author_id
),

everyone as (
    select user_id from egos
    union
    select user_id from timelines
    union
    select followee_id from follows
)

select
    everyone.user_id,
    egos.user_id is not null as is_ego,
    timelines.first_post_at,
    cast(row_number() over (order by egos.user_id is null, everyone.user_id) - 1 as integer)
        as account
from everyone
left join egos on everyone.user_id = egos.user_id
left join timelines on everyone.user_id = timelines.user_id
