-- One row per ego who adopted anything. Buckets are runs of egos whose feeds together hold about
-- $feed_rows posts, and there are at least $least of them, so that every thread has work.
with

authors as (
    select
        author_id,
        sum(len(moments)) as moments
    from timelines
    group by author_id
),

feeds as (
    select
        follows.follower_id,
        sum(authors.moments) as moments
    from follows
    inner join authors on follows.followee_id = authors.author_id
    group by follows.follower_id
),

adopters as (
    select
        egos.user_id,
        egos.followee_coverage,
        coalesce(feeds.moments, 0) + 1 as work
    from egos
    left join feeds on egos.user_id = feeds.follower_id
    where egos.user_id in (select adoptions.user_id from adoptions)
),

queue as (
    select
        user_id,
        followee_coverage,
        row_number() over (order by user_id) as ego,
        sum(work) over (order by user_id) - work as work_before,
        sum(work) over () as all_work,
        $least * ceil(all_work / $feed_rows / $least)::bigint as buckets
    from adopters
)

select
    user_id,
    followee_coverage,
    ego::integer as ego,
    (work_before * buckets // all_work)::integer as bucket
from queue
