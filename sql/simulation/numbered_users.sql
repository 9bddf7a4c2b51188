-- One row per user in `edges`, numbered from 0 in the order of their ids.
with ends as (
    select follower_id as user_id from edges
    union
    select followee_id as user_id from edges
)

select
    user_id,
    (row_number() over (order by user_id) - 1)::integer as user_number
from ends
order by user_id
