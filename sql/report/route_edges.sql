-- One row per edge between two users in `route_users`, by their lines.
select
    senders.place,
    senders.line as sender,
    receivers.line as receiver,
    round(edges.dce, 5) as dce
from edge_rankings as edges
inner join route_users as senders
    on
        edges.topic = senders.topic
        and edges.target_id = senders.target_id
        and edges.sender = senders.user_id
inner join route_users as receivers
    on senders.place = receivers.place and edges.receiver = receivers.user_id
order by senders.place, senders.line, receivers.line
