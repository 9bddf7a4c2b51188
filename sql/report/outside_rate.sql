-- One row per drawn topic and bar of its timeline: the outside rate, averaged over the bar's time.
with periods as (
    select
        spans.place,
        spans.width,
        outside_rates.rate,
        greatest(epoch_ms(outside_rates.starts_at), spans.opens) - spans.opens as since,
        least(epoch_ms(outside_rates.ends_at), spans.closes - 1) - spans.opens as upto
    from spans
    inner join outside_rates on spans.topic = outside_rates.topic
),

pieces as (
    select
        place,
        rate,
        unnest(range(since // width, upto // width + 1)) as bar,
        least(upto + 1, (bar + 1) * width) - greatest(since, bar * width) as overlap
    from periods
    where since <= upto
)

select
    place,
    bar,
    round(sum(rate * overlap order by rate, overlap) / sum(overlap), 5) as rate
from pieces
group by place, bar
order by place, bar
