-- One row per cell. The mean of the recalls is the accuracy on classes of equal size.
select
    experiment,
    network,
    method,
    stop_share,
    cut,
    beta,
    phi,
    avg(share order by repeat, mechanism) as accuracy,
    count(distinct repeat) as repeats,
    -- The real graph has only one stopping rule.
    coalesce(network = 'real' or stop_share = $stop_share, cut = $cut, true) as is_headline
from trials
where
    found = mechanism
    -- The paper's cells of experiment 4 leave out its few spontaneous adoptions.
    and (experiment <> 4 or mechanism <> 'spontaneous')
group by all
