-- One row per experiment and feature: the share of cells whose best three include it.
with chosen as (
    select
        experiment,
        unnest(features) as feature,
        count(*) over (partition by experiment) as cells
    from replication_subsets
    where size = 3
)

select
    experiment,
    feature,
    count(*) / max(cells) as share
from chosen
group by all
order by all
