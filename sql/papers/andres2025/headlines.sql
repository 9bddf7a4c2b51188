-- One row per experiment, network and method: its mean accuracy, published and measured.
select
    experiment,
    network,
    method,
    max(published_accuracy) as published,
    round(max(accuracy) filter (coalesce(stop_share, 1) = 1), 3) as measured,
    round(max(accuracy) filter (stop_share = 0.9), 3) as stopped_at_90
from replication_summary
where coalesce(cut, 0) in (select coalesce(replication.cut, 0) from replication)
group by all
order by all
