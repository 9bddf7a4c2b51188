-- One row per size and planted mechanism, with the topic's own $size first. A fit finds contagion
-- if the interval of its social share starts above $some.
with worlds as (
    select
        size,
        planted,
        verdict,
        converged,
        social_low,
        list_position(['simple', 'complex', 'spontaneous'], planted) as place,
        list_position(['simple', 'complex', 'spontaneous'], verdict) as named_place,
        list_value(true_simple, true_complex, true_spontaneous) as truths,
        list_value(simple, complex, spontaneous) as shares,
        list_value(simple_low, complex_low, spontaneous_low) as lows,
        list_value(simple_high, complex_high, spontaneous_high) as highs
    from power_worlds
)

select
    size,
    planted,
    count(*) as worlds,
    count(*) filter (converged) as converged,
    count(*) filter (verdict = planted) as named,
    count(*) filter (list_extract(truths, named_place) <= 0.5) as misnamed,
    count(*) filter (social_low > $some) as found_contagion,
    count(*) filter (
        list_extract(truths, place) between list_extract(lows, place) and list_extract(highs, place)
    ) as covered,
    avg(list_extract(truths, place)) as true_share,
    avg(list_extract(shares, place)) as found_share
from worlds
group by size, planted, place
order by size != $size, place
