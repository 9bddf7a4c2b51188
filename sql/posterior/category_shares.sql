-- One row per category and group: the mean and the 95% interval of each share's draws.
select
    category,
    attribute,
    value,
    any_value(topics) as topics,
    any_value(adoptions) as adopters,
    avg(simple order by draw) as simple,
    greatest(quantile_cont(simple, 0.025) - $margin, 0) as simple_low,
    least(quantile_cont(simple, 0.975) + $margin, 1) as simple_high,
    avg(complex order by draw) as complex,
    greatest(quantile_cont(complex, 0.025) - $margin, 0) as complex_low,
    least(quantile_cont(complex, 0.975) + $margin, 1) as complex_high,
    avg(spontaneous order by draw) as spontaneous,
    greatest(quantile_cont(spontaneous, 0.025) - $margin, 0) as spontaneous_low,
    least(quantile_cont(spontaneous, 0.975) + $margin, 1) as spontaneous_high,
    avg(1 - spontaneous order by draw) as social,
    1 - spontaneous_high as social_low,
    1 - spontaneous_low as social_high
from category_draws
group by category, attribute, value
