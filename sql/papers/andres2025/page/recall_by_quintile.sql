-- One row per cut, mechanism and quintile of its parameter, in experiment 4.
with recalls as (
    select
        cut,
        mechanism,
        dense_rank() over (
            partition by cut, mechanism order by if(mechanism = 'complex', phi, beta)
        ) as quintile,
        share,
        avg(share) over (partition by cut, mechanism) as overall
    from replication_confusions
    where experiment = 4 and found = mechanism
)

select
    cut,
    mechanism,
    quintile,
    round(avg(if(mechanism = 'spontaneous', overall, share)), 4) as recall
from recalls
group by all
order by all
