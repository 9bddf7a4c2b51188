-- One row per post of each of $topics, by anyone. Topics are numbered from 0 as they are listed.
with chosen as (
    select
        unnest(cast($topics as varchar[])) as topic,
        cast(unnest(range(len($topics))) as integer) as topic_number
)

select
    chosen.topic_number,
    epoch_us(topic_posts.posted_at) as post_time,
    accounts.account as post_account
from topic_posts
inner join chosen on topic_posts.topic = chosen.topic
inner join accounts on topic_posts.author_id = accounts.user_id
order by all
