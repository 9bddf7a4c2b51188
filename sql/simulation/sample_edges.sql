-- One row per edge of the sample, in one direction: the graph to simulate on.
select
    user_id as follower_id,
    neighbour_id as followee_id
from graph_sample
