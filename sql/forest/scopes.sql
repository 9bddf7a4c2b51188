-- One row per forest.
select distinct
    scope,
    source
from calibration
order by scope
