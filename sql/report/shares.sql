-- One row per listed topic with shares and mechanism: the posterior's share, and the forest's.
with long as (
    select
        place,
        unnest(['simple', 'complex', 'spontaneous']) as mechanism,
        unnest([simple, complex, spontaneous]) as share,
        unnest([simple_low, complex_low, spontaneous_low]) as low,
        unnest([simple_high, complex_high, spontaneous_high]) as high,
        unnest([forest_simple, forest_complex, forest_spontaneous]) as forest
    from listed_topics
    where has_shares
)

select
    place,
    mechanism,
    round(share, 3) as share,
    round(low, 3) as low,
    round(high, 3) as high,
    round(forest, 3) as forest
from long
order by place, mechanism
