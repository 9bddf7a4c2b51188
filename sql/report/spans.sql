-- One row per drawn topic with a fresh adoption: the stretch of time that its charts show and the
-- width of a bar, in milliseconds. The stretch holds the middle 90% of adoptions and half as long
-- again on each side, so that a few stragglers do not squeeze a burst into one bar.
with quantiles as (
    select
        place,
        topic,
        quantile_disc(epoch_ms(adopted_at), [0, 0.05, 0.95, 1]) as times
    from drawn_adoptions
    where is_fresh
    group by place, topic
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
