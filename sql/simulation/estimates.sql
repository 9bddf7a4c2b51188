-- One row per adoption that informs the scope's calibration. The order fixes floating-point sums.
select
    degree,
    beta,
    phi
from calibration_windows
where scope = $scope
order by topic, user_id
