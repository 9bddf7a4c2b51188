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

counted as (
    select
        edges.adoption,
        max(feed_counts.so_far) filter (feed_counts.kind = 'post' and edges.is_close) as posts_by_close,
        max(feed_counts.so_far) filter (feed_counts.kind = 'post' and not edges.is_close) as posts_by_open,
        max(feed_counts.so_far) filter (feed_counts.kind = 'spell_start' and edges.is_close) as begun,
        max(feed_counts.so_far) filter (feed_counts.kind = 'spell_end' and not edges.is_close) as ended
    from feed_counts
    inner join edges on feed_counts.ego = edges.ego and feed_counts.moment = edges.moment
    group by edges.adoption
)

select
    adoption,
    posts_by_close,
    posts_by_close - posts_by_open as window_posts,
    begun - ended as degree
from counted
