-- One row per group and pair of categories: the difference of their social shares, draw by draw.
select
    one.attribute,
    one.value,
    one.category as first,
    other.category as second,
    avg(other.spontaneous - one.spontaneous order by one.draw) as difference,
    quantile_cont(other.spontaneous - one.spontaneous, 0.025) - $margin as difference_low,
    quantile_cont(other.spontaneous - one.spontaneous, 0.975) + $margin as difference_high
from category_draws as one
inner join category_draws as other
    on one.attribute = other.attribute and one.value = other.value and one.draw = other.draw
where one.category < other.category and 'all' not in (one.category, other.category)
group by one.attribute, one.value, one.category, other.category
