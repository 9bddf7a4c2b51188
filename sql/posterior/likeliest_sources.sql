-- The few followees from whom $user_id most likely had $topic.
select
    coalesce('@' || users.handle, sources.source_id) as source,
    sources.probability
from adoption_sources as sources
left join users on sources.source_id = users.user_id
where sources.topic = $topic and sources.user_id = $user_id
order by sources.probability desc, sources.source_id asc
limit 3
