-- One row per first use of a chosen topic by an ego. `seen_source` is -1 unless they reposted one.
select
    chosen_topics.topic_number,
    epoch_us(adoptions.adopted_at) as adopted_at,
    adopters.account as adopter,
    adoptions.is_repost as by_repost,
    adoptions.is_fresh,
    coalesce(sources.account, -1) as seen_source
from adoptions
inner join chosen_topics on adoptions.topic = chosen_topics.topic
inner join accounts as adopters on adoptions.user_id = adopters.user_id
left join seen_transmissions as seen
    on adoptions.topic = seen.topic and adoptions.user_id = seen.user_id
left join accounts as sources on seen.source_id = sources.user_id
where adopters.is_ego
order by all
