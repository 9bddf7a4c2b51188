-- One row per user in `cascade_users`, with what a drawing of the cascade can show of them.
select
    cascade_users.turn,
    cascade_users.topic,
    cascade_users.user_id,
    classifications.mechanism,
    cascade_influence.adoptions_lost,
    cascade_users.reposted_by,
    cascade_users.adoption_order,
    coalesce(labels.handle, cascade_users.user_id) as label,
    strftime(adoptions.adopted_at, '%Y-%m-%dT%H:%M:%SZ') as adopted_at,
    epoch(adoptions.adopted_at - min(adoptions.adopted_at) over ()) / 3600 as hours_after_first
from cascade_users
left join labels on cascade_users.user_id = labels.user_id
left join adoptions
    on cascade_users.topic = adoptions.topic and cascade_users.user_id = adoptions.user_id
left join classifications
    on
        cascade_users.topic = classifications.topic
        and cascade_users.user_id = classifications.user_id
left join cascade_influence
    on
        cascade_users.topic = cascade_influence.topic
        and cascade_users.user_id = cascade_influence.user_id
order by cascade_users.turn
