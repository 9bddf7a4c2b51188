-- One row per hashtag in the long form of an archive's post. Only the time links the two, and their
-- clocks can differ by a second.
with notes as (
    select
        sources.owner_id,
        items.tags,
        unnest([-1, 0, 1]) + epoch_ms(items.posted_at) // 1000 as posted_second
    from cached_items as items
    inner join sources on items.source = sources.source
    where items.item = 'long form'
)

select
    written.post_id,
    unnest(notes.tags) as tag
from written_posts as written
inner join notes
    on
        written.author_id = notes.owner_id
        and epoch_ms(written.posted_at) // 1000 = notes.posted_second
where written.kind <> 'repost' and contains(written.text, '…')
