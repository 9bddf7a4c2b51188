-- One row per adoption that the blind fit explains: what it found, beside what the marks show. An
-- adoption was passed on if it reposts an account that is among its stimuli.
with

credited as (
    select
        adoptions.topic,
        adoptions.user_id,
        sum(sources.probability) filter (sources.source_id = adoptions.reposted_author_id)
        / sum(sources.probability) as source_probability
    from blind_adoption_sources as sources
    inner join adoptions on sources.topic = adoptions.topic and sources.user_id = adoptions.user_id
    group by adoptions.topic, adoptions.user_id
),

shown as (
    select
        adoptions.topic,
        adoptions.user_id,
        bool_or(stimuli.followee_id = adoptions.reposted_author_id) as was_passed_on
    from stimuli
    inner join adoptions on stimuli.topic = adoptions.topic and stimuli.user_id = adoptions.user_id
    group by adoptions.topic, adoptions.user_id
)

select
    blind.topic,
    1 - blind.p_spontaneous as p_social,
    coalesce(shown.was_passed_on, false) as was_passed_on,
    shown.topic is not null and not adoptions.is_repost as is_exposed_original,
    coalesce(credited.source_probability, 0) as source_probability,
    avg(coalesce(shown.was_passed_on, false)::integer) over (partition by blind.topic)
    > fits.social_high as is_topic_below_floor
from blind_classifications as blind
inner join blind_topic_fits as fits on blind.topic = fits.topic
inner join adoptions on blind.topic = adoptions.topic and blind.user_id = adoptions.user_id
left join shown on blind.topic = shown.topic and blind.user_id = shown.user_id
left join credited on blind.topic = credited.topic and blind.user_id = credited.user_id
where blind.p_spontaneous is not null
