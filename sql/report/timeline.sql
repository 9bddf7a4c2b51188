-- One row per drawn topic and bar with an adoption: the adoptions expected of each mechanism.
-- Decimals add up the same in any order.
select
    spans.place,
    (epoch_ms(adoptions.adopted_at) - spans.opens) // spans.width as bar,
    round(coalesce(sum(classifications.p_simple::decimal(9, 6)), 0), 1)::double as simple,
    round(coalesce(sum(classifications.p_complex::decimal(9, 6)), 0), 1)::double as complex,
    round(coalesce(sum(classifications.p_spontaneous::decimal(9, 6)), 0), 1)::double as spontaneous,
    count(*) - count(classifications.p_simple) as undetermined,
    count(*) as adoptions
from spans
inner join adoptions on spans.topic = adoptions.topic
left join classifications
    on adoptions.topic = classifications.topic and adoptions.user_id = classifications.user_id
where epoch_ms(adoptions.adopted_at) between spans.opens and spans.closes - 1
group by spans.place, bar
order by spans.place, bar
