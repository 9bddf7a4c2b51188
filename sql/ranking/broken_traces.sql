-- Edges that lead neither to the next edge of their trace nor, being the last, to its target.
select
    topic,
    target_id,
    trace_id,
    step
from traces
qualify receiver != lead(sender, 1, target_id) over (
    partition by topic, target_id, trace_id
    order by step
)
