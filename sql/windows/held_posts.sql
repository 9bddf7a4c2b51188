-- One row per follow with a start or an end: the first and the last post that it holds. These cut
-- the followee's streaks short, unless the same ego holds another of their posts within a window.
-- noqa: disable=RF02
with

bounded as (
    select
        ego,
        followee_id,
        since,
        until
    from bucket_follows
    where is_bounded
),

batches as (
    select
        author_id,
        moments
    from timelines
    where kind = 'post' and author_id in (select bounded.followee_id from bounded)
),

offered as (
    select
        bounded.ego,
        bounded.followee_id,
        bounded.since,
        list_filter(
            batches.moments, lambda moment: moment >= bounded.since and moment < bounded.until
        ) as moments
    from bounded
    inner join batches on bounded.followee_id = batches.author_id
)

select
    ego,
    followee_id,
    min(moments[1]) as first_post,
    max(moments[-1]) as last_post,
    coalesce(first_post - lag(last_post) over pair > $window_us, true) as starts_streak,
    coalesce(lead(first_post) over pair - last_post > $window_us, true) as ends_streak
from offered
where len(moments) > 0
group by ego, followee_id, since
window pair as (partition by ego, followee_id order by since)
