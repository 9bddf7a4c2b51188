-- One row per cell and entry of its confusion matrix, over all repeats.
select
    experiment,
    network,
    method,
    stop_share,
    cut,
    beta,
    phi,
    mechanism,
    found,
    avg(share order by repeat) as share,
    sum(adoptions) as adoptions
from trials
group by all
