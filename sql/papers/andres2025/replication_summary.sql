-- One row per experiment, network, method, stopping rule and cut.
with accuracies as (
    select
        experiment,
        network,
        method,
        stop_share,
        cut,
        avg(accuracy order by beta, phi) as accuracy,
        min(accuracy) as least_accuracy,
        max(repeats) as repeats
    from replication_variants
    group by all
),

recalls as (
    select
        experiment,
        network,
        method,
        stop_share,
        cut,
        avg(share order by beta, phi) filter (found = 'simple') as recall_simple,
        avg(share order by beta, phi) filter (found = 'complex') as recall_complex,
        avg(share order by beta, phi) filter (found = 'spontaneous') as recall_spontaneous
    from replication_confusions
    where found = mechanism
    group by all
)

select
    accuracies.*,
    recalls.recall_simple,
    recalls.recall_complex,
    recalls.recall_spontaneous,
    published.accuracy as published_accuracy,
    published.recall_spontaneous as published_recall_spontaneous
from accuracies
inner join recalls
    on
        accuracies.experiment = recalls.experiment
        and accuracies.network = recalls.network
        and accuracies.method = recalls.method
        and accuracies.stop_share is not distinct from recalls.stop_share
        and accuracies.cut is not distinct from recalls.cut
left join published
    on
        accuracies.experiment = published.experiment
        and accuracies.network = published.network
        and accuracies.method = published.method
        and accuracies.cut is not distinct from published.cut
