-- The cells of the paper's main figure, each with the title and place of its panel.
select
    experiment,
    network,
    method,
    stop_share,
    cut,
    beta,
    phi,
    accuracy,
    format('Experiment {}, {}', experiment, replace(method, 'bayes_optimal', 'ceiling')) as panel,
    -- Experiment 4 fills the first row, which leaves a row each to 2 and 3.
    10 * if(experiment = 4, 1.5, experiment)
    + list_position(['likelihood', 'analytic', 'forest', 'bayes_optimal'], method) as place
from replication
where network in ('star', 'erdos_renyi', 'clustered') and place is not null
