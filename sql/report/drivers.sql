-- One row per drawn topic and user among the few from whom most of its adoptions descend.
with leaders as (
    select
        listed_topics.place,
        influence.*,
        row_number() over (
            partition by listed_topics.place
            order by influence.adoptions_lost desc, influence.user_id asc
        ) as standing
    from listed_topics
    inner join cascade_influence as influence on listed_topics.topic = influence.topic
    where listed_topics.is_drawn and influence.adoptions_lost >= 0.5
)

select
    leaders.place,
    leaders.reposted_by,
    leaders.followers,
    leaders.adoption_order,
    leaders.basis,
    coalesce('@' || ltrim(users.handle, '@'), leaders.user_id) as name,
    round(leaders.adoptions_lost, 1) as adoptions_lost
from leaders
left join users on leaders.user_id = users.user_id
where leaders.standing <= $most
order by leaders.place, leaders.standing
