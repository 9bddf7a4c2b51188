-- One row per cell, repeat and entry of its confusion matrix, from every experiment.
select * from replication_trials_stars  -- noqa: AM04
union all
select * from replication_trials_erdos_renyi
union all
select * from replication_trials_other_models
union all
select * from replication_trials_real_graph
union all
select * from replication_trials_families
union all
select * from replication_trials_activity
