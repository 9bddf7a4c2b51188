-- One row per line of an edge list that is not blank or a comment, in the file's order.
select
    line,
    item,
    reason,
    follower_id,
    followee_id
from items
where item <> 'notice'
order by line
