-- One row per real or simulated adoption that has a waiting time, in event time.
select
    'real' as source,
    forest_classifications.mechanism,
    last_stimuli.event_time as waiting_time
from (
    select
        user_id,
        topic,
        min(event_time) as event_time
    from stimuli
    group by all
) as last_stimuli
inner join forest_classifications
    on
        last_stimuli.user_id = forest_classifications.user_id
        and last_stimuli.topic = forest_classifications.topic
where forest_classifications.mechanism <> 'undetermined'

union all

select
    'simulated' as source,
    mechanism,
    waiting_time
from training_adoptions
where scope = $scope and waiting_time is not null
