-- One row per point of the curves of waiting times, if any real adoption has a waiting time.
select
    source,
    mechanism,
    wait_from,
    wait_to,
    adoptions,
    share
from waiting_times
qualify bool_or(source = 'real') over ()
order by source, mechanism, wait_from
