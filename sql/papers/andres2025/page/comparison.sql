-- One row per published mean and source of a figure for it.
with figures as (
    select
        *,
        format('Experiment {}, {}, {}', experiment, network, method) as name
    from replication_summary
    where published_accuracy is not null and coalesce(stop_share, 1) in (0.9, 1)
)

select
    name,
    'published' as source,
    published_accuracy as accuracy
from figures

union distinct

select
    name,
    if(stop_share = 0.9, 'measured, stopped at 90%', 'measured') as source,
    accuracy
from figures
order by all
