-- One row per sight of a post that may have been reposted: by itself, embedded, or beside a page.
select
    if(kind = 'repost', reposted_post_id, post_id) as post_id,
    if(kind = 'repost', reposted_author_id, author_id) as author_id,
    tags,
    links
from sound_posts
where kind <> 'repost' or has_original
union all
select
    post_id,
    author_id,
    tags,
    links
from cached_items
where item = 'original' and source in (select source from sources)
