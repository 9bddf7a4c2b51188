-- The spreading curves, in a fixed order.
select
    mechanism,
    parameter,
    step,
    infected_share
from replication_curves
order by all
