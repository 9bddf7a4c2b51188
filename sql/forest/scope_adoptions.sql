-- One row per simulated adoption of the scope.
select *  -- noqa: AM04
from training_adoptions
where scope = $scope
order by run, node
