-- One row per panel and entry of its confusion matrix, averaged over the cells.
select
    panels.panel,
    entries.mechanism,
    entries.found,
    avg(entries.share order by entries.beta, entries.phi) as share
from panels
inner join replication_confusions as entries
    on
        (panels.experiment, panels.network, panels.method)
        = (entries.experiment, entries.network, entries.method)
        and (panels.beta, panels.phi) = (entries.beta, entries.phi)
        and (panels.stop_share, panels.cut) is not distinct from (entries.stop_share, entries.cut)
group by panels.place, panels.panel, entries.mechanism, entries.found
order by panels.place, entries.mechanism, entries.found
