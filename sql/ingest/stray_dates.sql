-- The posts that over a year without any post parts from the bulk of them, if there are any.
with days as (
    select
        epoch_ms(posted_at) // 86400000 as day,
        count(*) as posts,
        min(post_id) as post_id
    from posts
    group by day
),

gaps as (
    select
        *,
        coalesce(day - lag(day) over (order by day) > 365, false) as is_after_gap
    from days
),

numbered as (
    select
        *,
        sum(is_after_gap::int) over (order by day) as stretch
    from gaps
),

stretches as (
    select
        sum(posts) as posts,
        min(day) as day,
        arg_min(post_id, day) as post_id
    from numbered
    group by stretch
    qualify row_number() over (order by sum(posts) desc, stretch desc) > 1
)

select
    sum(posts)::bigint as posts,
    arg_min(post_id, day) as post_id,
    (date '1970-01-01' + min(day)::int)::varchar as day
from stretches
having count(*) > 0
