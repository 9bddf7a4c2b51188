-- One row per given post and link in its text, if any topic is made of links.
select
    post_id,
    unnest(links_in(text)) as link
from posts
where $wanted
