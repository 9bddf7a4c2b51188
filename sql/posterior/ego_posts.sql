-- One row per post by an ego, tagged or not, ego by ego. Times are in microseconds.
select
    accounts.account as ego,
    epoch_us(posts.posted_at) as posted_at
from posts
inner join accounts on posts.author_id = accounts.user_id
where accounts.is_ego
order by all
