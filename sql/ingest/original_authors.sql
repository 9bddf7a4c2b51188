-- One row per original whose author some repost does not name, and the input does.
select
    post_id,
    min(author_id) as author_id
from originals
where
    post_id in (
        select written_posts.reposted_post_id
        from written_posts
        where
            written_posts.reposted_post_id is not null and written_posts.reposted_author_id is null
    )
group by post_id
