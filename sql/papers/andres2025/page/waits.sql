-- Experiment 4's held-out adoptions, in the shape of `papers/andres2025/deciles/waits`.
select
    'simulated' as source,
    mechanism,
    waiting_time
from replication_adoptions
where held_out and waiting_time is not null
