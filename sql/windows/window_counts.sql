-- One row per adoption whose ego has a feed: what its window holds, tagged or not.
with

edges as (
    select
        adoption,
        ego,
        unnest([false, true]) as is_close,
        unnest([opens, closes]) as moment
    from bucket_adoptions
),

counts as (
    select
        edges.adoption,
        edges.is_close,
        feed_counts.kind,
        feed_counts.so_far
    from feed_counts
    inner join edges on feed_counts.ego = edges.ego and feed_counts.moment = edges.moment
)

select
    adoption,
    max(so_far) filter (kind = 'post' and is_close) as posts_by_close,
    posts_by_close - max(so_far) filter (kind = 'post' and not is_close) as window_posts,
    max(so_far) filter (kind = 'streak_start' and is_close)
    - max(so_far) filter (kind = 'streak_end' and not is_close) as degree
from counts
group by adoption
