-- One row per labelled adoption with a stimulus: its estimates of β and φ, and the forest's label.
select
    ego_windows.topic,
    ego_windows.infected_share as phi,
    forest_classifications.mechanism,
    forest_classifications.certainty,
    1 / ego_windows.stimuli_total as beta
from ego_windows
inner join forest_classifications
    on
        ego_windows.user_id = forest_classifications.user_id
        and ego_windows.topic = forest_classifications.topic
where ego_windows.stimuli_total > 0 and forest_classifications.mechanism <> 'undetermined'
