-- Experiment 4's held-out adoptions, in the shape that the decile grid reads.
select
    'simulated' as topic,
    infected_share as phi,
    found as mechanism,
    certainty,
    1 / stimuli_total as beta
from replication_adoptions
where held_out and stimuli_total > 0
