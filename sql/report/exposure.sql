-- One row per drawn topic and point of its exposure curve that enough egos reached.
select
    listed_topics.place,
    curves.infected_count as infected,
    curves.egos,
    round(curves.chance, 3) as estimate,
    round(curves.chance_low, 3) as low,
    round(curves.chance_high, 3) as high
from listed_topics
inner join exposure_curves as curves on listed_topics.topic = curves.topic
where listed_topics.is_drawn and curves.egos >= $fewest_egos and curves.infected_count <= $most
order by listed_topics.place, curves.infected_count
