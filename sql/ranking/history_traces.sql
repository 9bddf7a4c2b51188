-- One row per history, with its traces' edges in order.
select
    topic,
    target_id,
    list({ 'trace_id': trace_id, 'sender': sender, 'receiver': receiver } order by trace_id, step)
        as edges
from traces
group by topic, target_id
order by topic, target_id
