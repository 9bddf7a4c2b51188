-- One row per adopter in `cascade_users` and kept parent, both as turns. The account that they
-- reposted has place 1, and then come the authors of the most recent stimuli.
with infected as (
    select
        user_id,
        followee_id,
        min(event_time) as event_time
    from stimuli
    where topic = $topic
    group by user_id, followee_id
),

candidates as (
    select
        user_id,
        { 'event_time': 0, 'parent_id': reposted_id } as candidate
    from cascade_users
    where reposted_id is not null
    union all
    select
        user_id,
        unnest(min({ 'event_time': event_time, 'parent_id': followee_id }, $kept)) as candidate
    from infected
    group by user_id
)

select
    children.turn as child,
    parents.turn as parent,
    row_number() over (partition by children.turn order by min(candidates.candidate)) as place
from candidates
inner join cascade_users as children on candidates.user_id = children.user_id
inner join cascade_users as parents on candidates.candidate.parent_id = parents.user_id
where children.seen_adopting
group by children.turn, parents.turn
qualify place <= $kept
order by child, place
