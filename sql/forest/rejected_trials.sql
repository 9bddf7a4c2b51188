-- One row per own calibration that is not in use.
select *
from calibration_trials
where not in_use
