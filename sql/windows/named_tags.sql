-- One row per entry of a named topic and hashtag or item that it matches, whatever the case.
with tags as (
    select distinct tag from post_tags
    where exists (select 1 from topic_entries)
)

select
    topic_entries.topic,
    topic_entries.entry,
    tags.tag,
    true as is_merged
from tags
inner join topic_entries on lower(nfc_normalize(tags.tag)) = lower(topic_entries.entry)
where topic_entries.kind <> 'pattern'

union all

select
    topic_entries.topic,
    topic_entries.entry,
    tags.tag,
    false as is_merged
from tags
inner join topic_entries on lower(nfc_normalize(tags.tag)) like topic_entries.sought escape '\'
where topic_entries.kind = 'pattern'
