-- One row per post up to $until and topic that it shares with an ego's post, topic by topic.
with early as (
    select
        topic_posts.topic,
        epoch_us(topic_posts.posted_at) as post_time,
        accounts.account,
        accounts.is_ego
    from topic_posts
    inner join accounts on topic_posts.author_id = accounts.user_id
    where epoch_us(topic_posts.posted_at) <= $until
)

select
    hash(topic) as topic_hash,
    post_time,
    account
from early
where
    topic in (
        select shared.topic from early as shared
        group by shared.topic
        having bool_or(shared.is_ego) and count(*) > 1
    )
order by all
