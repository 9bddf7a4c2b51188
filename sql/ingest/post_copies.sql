-- One row per copy of a post, under its author's id. A post without an id is known by its content,
-- so that a second export of it is a duplicate.
select
    written.* replace (
        coalesce(
            written.post_id,
            concat_ws(
                '-',
                content_id(written.author_id, written.posted_at, written.text, written.tags),
                look_alikes.occurrence
            )
        ) as post_id,
        coalesce(respellings.user_id, written.author_id) as author_id,
        coalesce(versions.post_id, written.reposted_post_id) as reposted_post_id
    )
from written_posts as written
left join look_alikes
    on written.place = look_alikes.place and written.position = look_alikes.position
left join respellings on written.author_id = respellings.spelling
left join versions on written.reposted_post_id = versions.version_id
