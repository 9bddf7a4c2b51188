-- One row per feature, mechanism and percentile in one experiment.
select
    feature,
    mechanism,
    percentile,
    value
from replication_features
where experiment = $experiment
order by all
