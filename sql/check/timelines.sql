-- One row per post from $start to $end by an ego or by one of the accounts $users, in time order.
select
    epoch_us(posts.posted_at) as posted_at,
    accounts.account
from posts
inner join accounts on posts.author_id = accounts.user_id
where
    epoch_us(posts.posted_at) between $start and $end
    and (accounts.is_ego or accounts.account in (select unnest($users::integer[])))
order by all
