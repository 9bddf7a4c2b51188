-- One row per ego window: its features, the forest that serves it, and whether it can be labelled.
with fitness as (
    -- Without untagged posts, degree and event time do not measure what the forest learned.
    select count(caution) > 0 as lacks_untagged_posts
    from data_fitness
    where measure = 'untagged_share' and value < 1
)

select
    w.user_id,
    w.topic,
    w.degree,
    w.infected_count,
    w.infected_share,
    w.stimuli_total,
    w.stimuli_mean,
    w.stimuli_std,
    w.since_first,
    w.since_last,
    coalesce(forests.scope, '*') as scope,
    -- A repost with no stimulus came through someone whom the data do not show.
    (w.is_repost and w.stimuli_total = 0) or fitness.lacks_untagged_posts as undetermined
from ego_windows as w
cross join fitness
left join forests on w.topic = forests.scope
order by w.user_id, w.topic
