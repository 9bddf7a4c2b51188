-- One row if the study has $topic, with the reason why it has no shares, if it has none.
select
    topic_screening.followee_coverage,
    case
        when topic_fits.social is null then coalesce(topic_screening.obstacle, topic_fits.reason)
    end as obstacle
from topic_screening
left join topic_fits on topic_screening.topic = topic_fits.topic
where topic_screening.topic = $topic
