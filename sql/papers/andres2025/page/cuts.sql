-- One row per cut of experiment 4.
select
    cut,
    accuracy,
    recall_simple,
    recall_complex,
    recall_spontaneous,
    published_recall_spontaneous
from replication_summary
where experiment = 4
order by cut
