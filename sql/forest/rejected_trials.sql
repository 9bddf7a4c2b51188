-- One row per own calibration that is not in use.
select *  -- noqa: AM04
from calibration_trials
where not in_use
