-- One row per cell, under one stopping rule and one cut.
select
    experiment,
    network,
    method,
    beta,
    phi,
    accuracy,
    repeats,
    stop_share,
    cut
from replication_variants
where is_headline
