-- One row per copy of a post, under its author's id.
select written_posts.* replace (coalesce(respellings.user_id, written_posts.author_id) as author_id)
from written_posts
left join respellings on written_posts.author_id = respellings.spelling
