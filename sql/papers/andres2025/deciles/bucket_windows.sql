-- The windows of one bucket of topics, as experiment 3's classifiers take them, with the label from
-- experiment 4's forest. The order fixes how ties are broken.
select
    ego_windows.topic,
    ego_windows.degree,
    ego_windows.infected_count,
    ego_windows.infected_share,
    ego_windows.stimuli_total,
    ego_windows.stimuli_mean,
    ego_windows.stimuli_std,
    ego_windows.since_first,
    ego_windows.since_last,
    forest_classifications.mechanism as activity_label,
    ego_windows.window_posts + 1 as steps_susceptible,
    0 as infected_earlier  -- only the likelihood with known parameters reads it
from ego_windows
inner join forest_classifications
    on
        ego_windows.user_id = forest_classifications.user_id
        and ego_windows.topic = forest_classifications.topic
where
    hash(ego_windows.topic) % $buckets::ubigint = $bucket::ubigint
    -- This is implied, but keeps the other buckets' rows out of the join.
    and hash(forest_classifications.topic) % $buckets::ubigint = $bucket::ubigint
order by ego_windows.topic, ego_windows.user_id
