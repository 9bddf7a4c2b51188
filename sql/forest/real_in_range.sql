-- One row: the share of the scope's real windows with a stimulus that lie, in all eight features,
-- within the range of the training windows.
with least_seen as (
    select min(columns(*)) from training_windows
),

most_seen as (
    select max(columns(*)) from training_windows
),

compared as (
    select
        w.degree between lo.degree and hi.degree
        and w.infected_count between lo.infected_count and hi.infected_count
        and w.infected_share between lo.infected_share and hi.infected_share
        and w.stimuli_total between lo.stimuli_total and hi.stimuli_total
        and w.stimuli_mean between lo.stimuli_mean and hi.stimuli_mean
        and w.stimuli_std between lo.stimuli_std and hi.stimuli_std
        and w.since_first between lo.since_first and hi.since_first
        and w.since_last between lo.since_last and hi.since_last as in_range
    from real_windows as w
    cross join least_seen as lo
    cross join most_seen as hi
    where w.stimuli_total > 0 and $scope in ('*', w.topic)
)

select count_if(in_range) / nullif(count(*), 0) as real_in_range
from compared
