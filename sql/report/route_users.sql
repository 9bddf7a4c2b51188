-- One row per drawn topic and user shown in its largest history: those on the likeliest traces,
-- and on a long trace those nearest the target. `line` counts from the top, senders first.
with targets as (
    select
        listed_topics.place,
        histories.topic,
        histories.target_id
    from listed_topics
    inner join histories on listed_topics.topic = histories.topic
    where listed_topics.is_drawn
    qualify row_number() over (
        partition by histories.topic order by histories.ancestors desc, histories.target_id asc
    ) = 1
),

ends as (
    select
        targets.*,
        traces.trace_id,
        unnest([traces.sender, traces.receiver]) as user_id,
        unnest([traces.step - 1, traces.step]) as depth,
        -- An origin may be known only from a repost, so it stands just above whom it reached.
        unnest([influence.adoption_order - 0.5, influence.adoption_order]) as turn
    from targets
    inner join traces on targets.topic = traces.topic and targets.target_id = traces.target_id
    inner join cascade_influence as influence
        on traces.topic = influence.topic and traces.receiver = influence.user_id
),

shown as (
    select
        place,
        topic,
        target_id,
        user_id,
        min(turn) as first_turn,
        count(*) over (partition by place) as users
    from ends
    group by place, topic, target_id, user_id
    qualify row_number() over (
        partition by place order by min((trace_id, -depth)), user_id
    ) <= $most
)

select
    *,
    row_number() over (partition by place order by first_turn, user_id) - 1 as line
from shown
