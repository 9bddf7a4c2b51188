-- One row per Bluesky follow record that was deleted. The notice names only the record.
select
    post_id,
    min(ended_at) as ended_at
from cached_items
where item = 'notice' and ended_at is not null and source in (select source from sources)
group by post_id
