-- One row per adoption of a drawn topic, with what was seen of it and what the model infers.
-- Only a fitted topic's reposts are told apart by whether they came from a followee.
select
    listed_topics.place,
    adoptions.topic,
    adoptions.user_id,
    adoptions.adopted_at,
    adoptions.is_fresh,
    classifications.mechanism,
    classifications.p_simple,
    classifications.p_complex,
    classifications.p_spontaneous,
    nullif(adoptions.reposted_author_id, adoptions.user_id) as reposted_id,
    case
        when classifications.reposted_from_followee then 'repost of a followee'
        when not adoptions.is_repost then 'own post'
        when listed_topics.fitted then 'other repost'
        else 'repost'
    end as kind
from listed_topics
inner join adoptions on listed_topics.topic = adoptions.topic
left join classifications
    on adoptions.topic = classifications.topic and adoptions.user_id = classifications.user_id
where listed_topics.is_drawn
