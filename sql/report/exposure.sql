-- One row per drawn topic and point of its exposure curve that enough egos reached.
select
    listed_topics.place,
    curves.infected_count as infected,
    curves.egos,
    round(curves.chance, 4) as chance,
    round(curves.chance_low, 4) as low,
    round(curves.chance_high, 4) as high
from listed_topics
inner join exposure_curves as curves on listed_topics.topic = curves.topic
where listed_topics.is_drawn and curves.egos >= 20 and curves.infected_count <= 25
order by listed_topics.place, curves.infected_count
