-- One row per drawn topic and user among the few from whom most of its adoptions descend.
-- A user with under half an adoption to their name is left out.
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
    leaders.standing,
    leaders.reposted_by,
    leaders.followers,
    leaders.adoption_order,
    leaders.basis,
    coalesce(handles.handle, leaders.user_id) as name,
    leaders.adoptions_lost
from leaders
left join handles on leaders.user_id = handles.user_id
where leaders.standing <= $most
order by leaders.place, leaders.standing
