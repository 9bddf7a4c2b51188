-- One row if any ego has a post, and none otherwise.
select user_id from users
where posts > 0 and user_id in (select egos.user_id from egos)
order by user_id
limit 1
