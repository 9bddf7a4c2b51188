-- One row per simulated adoption: its window beside the truth.
with waits as (
    select
        labels.user_id,
        simulated_stimuli.event_time
    from labels
    inner join simulated_stimuli
        on
            labels.user_id = simulated_stimuli.user_id
            and labels.aware_post_id = simulated_stimuli.post_id
)

select
    labels.run,
    labels.node,
    labels.mechanism,
    simulated_windows.degree,
    simulated_windows.infected_count,
    simulated_windows.infected_share,
    simulated_windows.stimuli_total,
    simulated_windows.stimuli_mean,
    simulated_windows.stimuli_std,
    simulated_windows.since_first,
    simulated_windows.since_last,
    labels.beta,
    labels.phi,
    waits.event_time as waiting_time,
    labels.waiting_days
from labels
inner join simulated_windows on labels.user_id = simulated_windows.user_id
left join waits on labels.user_id = waits.user_id
order by labels.run, labels.node
