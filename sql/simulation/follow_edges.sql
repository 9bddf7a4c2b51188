-- One row per follow: the graph to sample from.
select
    follower_id,
    followee_id
from follows
