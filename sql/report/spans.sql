-- One row per drawn topic: the stretch of time that its chart shows, in milliseconds, and the
-- width of a bar. A few stragglers are left out where they would squeeze a burst into one bar.
with quantiles as (
    select
        listed_topics.place,
        listed_topics.topic,
        quantile_disc(epoch_ms(adoptions.adopted_at), [0, 0.05, 0.95, 1]) as times
    from listed_topics
    inner join adoptions on listed_topics.topic = adoptions.topic
    where listed_topics.is_drawn
    group by listed_topics.place, listed_topics.topic
),

stretches as (
    select
        place,
        topic,
        (times[3] - times[2]) // 2 as margin,
        greatest(times[1], times[2] - margin) as earliest,
        least(times[4], times[3] + margin) as latest,
        greatest((latest - earliest) // $bars, $finest::bigint) as least_width
    from quantiles
)

select
    place,
    topic,
    coalesce(
        list_min([bar for bar in $widths::bigint[] if bar >= least_width]), least_width
    ) as width,
    (earliest // width - 1) * width as opens,
    (latest // width + 2) * width as closes
from stretches
