-- One row per repost by an ego up to $until, with or without a topic, whose author is known.
select
    egos.account as ego,
    authors.account as author,
    epoch_us(posts.posted_at) as posted_at
from posts
inner join accounts as egos on posts.author_id = egos.user_id
inner join accounts as authors on posts.reposted_author_id = authors.user_id
where egos.is_ego and epoch_us(posts.posted_at) <= $until
order by all
