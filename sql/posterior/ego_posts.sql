-- One row per post by an ego, tagged or not, in time order. Times are in microseconds.
select
    epoch_us(posts.posted_at) as posted_at,
    accounts.account as ego,
    posts.kind = 'repost' as is_repost
from posts
inner join accounts on posts.author_id = accounts.user_id
where accounts.is_ego
order by all
