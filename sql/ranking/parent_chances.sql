-- One row per adopter in `cascade_users` and possible parent, both as turns, latest first.
-- A reposted account is the parent for certain. Otherwise the adoption's social probability is
-- shared equally among its stimuli.
with social as (
    select
        children.topic,
        children.user_id,
        children.turn as child,
        classifications.p_simple + classifications.p_complex as probability
    from cascade_users as children
    inner join classifications
        on children.topic = classifications.topic and children.user_id = classifications.user_id
    where children.seen_adopting and children.reposted_id is null and probability > 0
),

edges as (
    select
        topic,
        turn as child,
        reposted_id as parent_id,
        1.0::double as chance
    from cascade_users
    where seen_adopting and reposted_id is not null
    union all
    select
        social.topic,
        social.child,
        stimuli.followee_id as parent_id,
        social.probability * count(*) / sum(count(*)) over (partition by social.child) as chance
    from social
    inner join stimuli on social.topic = stimuli.topic and social.user_id = stimuli.user_id
    group by social.topic, social.child, social.probability, stimuli.followee_id
)

select
    edges.child,
    parents.turn as parent,
    edges.chance
from edges
inner join cascade_users as parents
    on edges.topic = parents.topic and edges.parent_id = parents.user_id
order by edges.child desc, parents.turn asc
