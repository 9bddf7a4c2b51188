-- One row per topic to fit, largest first.
select
    topic,
    followee_coverage
from topic_screening
where obstacle is null
order by ego_adopters desc, topic asc
