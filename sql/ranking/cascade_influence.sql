-- One row per user in `cascade_users`: their expected descendants, beside simpler measures.
with audiences as (
    select
        followee_id as user_id,
        count(distinct follower_id) as followers
    from follows
    where followee_id in (select cascade_users.user_id from cascade_users)
    group by followee_id
)

select
    cascade_users.topic,
    cascade_users.user_id,
    cascade_users.reposted_by,
    cascade_users.adoption_order,
    coalesce(descendants.expected, 0) as adoptions_lost,
    coalesce(audiences.followers, 0) as followers,
    case
        when cascade_users.topic in (select classifications.topic from classifications)
            then 'posterior'
        else 'reposts'
    end as basis
from cascade_users
left join descendants on cascade_users.turn = descendants.turn
left join audiences on cascade_users.user_id = audiences.user_id
