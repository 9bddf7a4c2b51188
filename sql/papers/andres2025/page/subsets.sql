-- One row per experiment and number of features: a forest's mean accuracy with the best of them.
select
    experiment,
    size as number_of_features,
    avg(accuracy order by beta, phi) as accuracy
from replication_subsets
group by all
order by all
