-- The measures of fitness, for the run's output.
select
    measure,
    value,
    caution
from data_fitness
order by measure
