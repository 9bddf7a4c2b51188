-- One row if any ego has a post, and none otherwise.
select author_id from posts
where author_id in (select egos.user_id from egos)
limit 1
