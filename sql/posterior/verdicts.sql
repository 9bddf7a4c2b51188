-- One row per topic: its size, and the posterior's answer or the reason that there is none.
select
    topic_screening.topic,
    topic_screening.adopters,
    topic_screening.ego_adopters,
    topic_screening.followee_coverage,
    topic_screening.repost_share,
    coalesce(topic_fits.verdict, 'undetermined') as verdict,
    coalesce(topic_screening.obstacle, topic_fits.reason) as reason,
    topic_fits.simple,
    topic_fits.simple_low,
    topic_fits.simple_high,
    topic_fits.complex,
    topic_fits.complex_low,
    topic_fits.complex_high,
    topic_fits.spontaneous,
    topic_fits.spontaneous_low,
    topic_fits.spontaneous_high,
    topic_fits.topic is not null as fitted,
    topic_fits.social,
    topic_fits.social_low,
    topic_fits.social_high,
    topic_fits.reposted_from_followee,
    topic_categories.category
from topic_screening
left join topic_fits on topic_screening.topic = topic_fits.topic
left join topic_categories on topic_screening.topic = topic_categories.topic
order by topic_screening.topic
