-- One row if $topic exists: all that is known of $user_id's adoption of it, and nulls for the rest.
select
    topics.verdict,
    topics.reason,
    topic_fits.q,
    adoptions.adopted_at,
    forest.mechanism as forest_mechanism,
    ego_windows.* exclude (user_id, topic, adopted_at),
    classifications.* exclude (user_id, topic),
    thresholds.* exclude (user_id, topic)
from topics
left join topic_fits on topics.topic = topic_fits.topic
left join adoptions on adoptions.topic = $topic and adoptions.user_id = $user_id
left join ego_windows on ego_windows.topic = $topic and ego_windows.user_id = $user_id
left join classifications on classifications.topic = $topic and classifications.user_id = $user_id
left join threshold_intervals as thresholds
    on thresholds.topic = $topic and thresholds.user_id = $user_id
left join forest_classifications as forest on forest.topic = $topic and forest.user_id = $user_id
where topics.topic = $topic
