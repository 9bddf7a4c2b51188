-- One row per post of an author who used its topic more than $most times, numbered in order.
with flooders as (
    select
        topic,
        author_id,
        row_number() over (order by topic, author_id) as flood
    from topic_posts
    group by topic, author_id
    having count(*) > $most
)

select
    flooders.flood,
    topic_posts.topic,
    topic_posts.author_id,
    topic_posts.post_id,
    epoch_us(topic_posts.posted_at) as moment,
    row_number() over (order by flooders.flood, moment, topic_posts.post_id) as place
from topic_posts
inner join flooders
    on topic_posts.topic = flooders.topic and topic_posts.author_id = flooders.author_id
