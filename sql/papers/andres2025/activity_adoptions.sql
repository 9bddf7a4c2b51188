-- Experiment 4's simulated adoptions, in a fixed order.
select *  -- noqa: AM04
from replication_adoptions
order by held_out, run, node
