-- One row per source, mechanism and doubling of the waiting time.
with bins as (
    select
        source,
        mechanism,
        2 ** floor(log2(waiting_time)) as wait_from,
        count(*) as adoptions
    from waits
    group by all
)

select
    *,
    2 * wait_from - 1 as wait_to,
    adoptions / sum(adoptions) over (partition by source, mechanism) as share
from bins
order by source, mechanism, wait_from
