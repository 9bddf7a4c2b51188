-- One row per real adoption that informs the scope's calibration.
select *  -- noqa: AM04
from calibration_windows
where scope = $scope
