-- An event log: who took up which item, and when. A row with no item is activity with no topic.
select
    source,
    line,
    position,
    fault,
    if(trim(concat(author_id, handle, posted_at, records.item)) = '', 'notice', 'post') as item,
    true as lacks_post_id,
    author_id,
    filled(handle) as handle,
    with_time_of_day(filled(posted_at), time_of_day) as posted_at,
    filled(time_zone) as time_zone,
    list_filter([filled(records.item)], lambda name: name is not null) as tags,
    true as is_event
from records
