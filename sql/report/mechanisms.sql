-- One row per fitted topic that is drawn and bar with an adoption: the adoptions expected of each
-- mechanism. Decimals are used because they add up the same in any order.
select
    place,
    bar,
    round(coalesce(sum(p_simple::decimal(12, 9)), 0), 1)::double as simple,
    round(coalesce(sum(p_complex::decimal(12, 9)), 0), 1)::double as complex,
    round(coalesce(sum(p_spontaneous::decimal(12, 9)), 0), 1)::double as spontaneous,
    count(*) - count(p_simple) as undetermined
from barred_adoptions
group by place, bar
qualify sum(count(p_simple)) over (partition by place) > 0
order by place, bar
