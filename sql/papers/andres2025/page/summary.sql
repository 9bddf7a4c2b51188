-- The headline figures of the panels of the main figure.
select
    experiment,
    network,
    method,
    published,
    measured,
    stopped_at_90
from headlines
where
    (experiment, network, method) in (
        select (panels.experiment, panels.network, panels.method) from panels
    )
order by all
