-- One row per post with a chosen topic, by anyone. Of an account that has more than $most such
-- posts in one topic, the first and evenly spaced others are kept.
with numbered as (
    select
        chosen_topics.topic_number,
        epoch_us(topic_posts.posted_at) as post_time,
        accounts.account as post_account
    from topic_posts
    inner join chosen_topics on topic_posts.topic = chosen_topics.topic
    inner join accounts on topic_posts.author_id = accounts.user_id
)

select
    topic_number,
    post_time,
    post_account
from numbered
qualify
    (row_number() over (partition by topic_number, post_account order by post_time) - 1)
    % cast(ceil(count(*) over (partition by topic_number, post_account) / $most) as bigint) = 0
order by all
