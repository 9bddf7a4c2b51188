-- One row per adopter in `cascade_users` and possible parent, both as turns: the latest adopter
-- first, and their likeliest parent first. Where the model gives an adoption sources, they are its
-- parents. Otherwise a reposted account is. An adoption that is called spontaneous has no parent.
with adopters as (
    select
        cascade_users.topic,
        cascade_users.user_id,
        cascade_users.turn,
        cascade_users.reposted_id
    from cascade_users
    left join classifications
        on
            cascade_users.topic = classifications.topic
            and cascade_users.user_id = classifications.user_id
    where cascade_users.seen_adopting and classifications.mechanism is distinct from 'spontaneous'
),

edges as (
    select
        adopters.topic,
        adopters.turn as child,
        coalesce(adoption_sources.source_id, adopters.reposted_id) as parent_id,
        coalesce(adoption_sources.probability, 1) as chance
    from adopters
    left join adoption_sources
        on adopters.topic = adoption_sources.topic and adopters.user_id = adoption_sources.user_id
)

select
    edges.child,
    parents.turn as parent,
    edges.chance
from edges
inner join cascade_users as parents
    on edges.topic = parents.topic and edges.parent_id = parents.user_id
where parents.turn < edges.child and edges.chance > 0  -- posts of one second could make a cycle
order by edges.child desc, edges.chance desc, parents.turn desc
