-- One row per simulated adoption of the scope.
select *
from training_adoptions
where scope = $scope
order by run, node
