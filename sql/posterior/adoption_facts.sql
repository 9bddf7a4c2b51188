-- One row if $topic exists: all that is known of $user_id's adoption of it, and nulls for the rest.
select
    topics.verdict,
    topics.reason,
    topic_fits.q,
    adoptions.adopted_at,
    adoptions.is_fresh,
    forest.mechanism as forest_mechanism,
    ego_windows.degree,
    ego_windows.infected_count,
    ego_windows.infected_share,
    ego_windows.stimuli_total,
    ego_windows.stimuli_mean,
    ego_windows.stimuli_std,
    ego_windows.since_first,
    ego_windows.since_last,
    ego_windows.cut_short,
    ego_windows.is_repost,
    classifications.mechanism,
    classifications.p_simple,
    classifications.p_complex,
    classifications.p_spontaneous,
    classifications.outside_chance,
    classifications.reposted_from_followee,
    thresholds.observed_followees,
    thresholds.stimuli_before,
    thresholds.stimuli_at_adoption,
    thresholds.infected_at_adoption,
    thresholds.threshold_low,
    thresholds.threshold_high
from topics
left join topic_fits on topics.topic = topic_fits.topic
left join adoptions on adoptions.topic = $topic and adoptions.user_id = $user_id
left join ego_windows on ego_windows.topic = $topic and ego_windows.user_id = $user_id
left join classifications on classifications.topic = $topic and classifications.user_id = $user_id
left join threshold_intervals as thresholds
    on thresholds.topic = $topic and thresholds.user_id = $user_id
left join forest_classifications as forest on forest.topic = $topic and forest.user_id = $user_id
where topics.topic = $topic
