-- One row per drawn topic and number of a source.
select
    listed_topics.place,
    curves.source_number,
    curves.chance as estimate,
    curves.chance_low as low,
    curves.chance_high as high
from listed_topics
inner join reinforcement_curves as curves on listed_topics.topic = curves.topic
where listed_topics.is_drawn
order by listed_topics.place, curves.source_number
