-- One row per drawn topic and range of ages of a followee's post.
select
    listed_topics.place,
    curves.age_from_minutes as age_from,
    curves.age_to_minutes as age_to,
    curves.weight as estimate,
    curves.weight_low as low,
    curves.weight_high as high
from listed_topics
inner join fading_curves as curves on listed_topics.topic = curves.topic
where listed_topics.is_drawn
order by listed_topics.place, curves.age_from_minutes
