-- Counts that do not add up to the topic's ego windows.
with windows as (
    select
        topic,
        count(*) as adoptions
    from ego_windows
    group by topic
)

select
    counts.experiment,
    counts.method,
    windows.adoptions,
    coalesce(windows.topic, counts.topic) as topic,
    counts.simple + counts.complex + counts.spontaneous + counts.undetermined as counted
from windows
full join classifier_counts as counts on windows.topic = counts.topic
where windows.adoptions is distinct from counted  -- noqa: RF02
