-- One row per copy of a post whose author is not excluded.
select *
from sound_posts
where author_id not in (select user_id from excluded)
