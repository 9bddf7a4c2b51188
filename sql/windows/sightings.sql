-- One row per stimulus, before its event time is known. Posts reach adoptions only by way of
-- follows, so a giant hashtag is never joined to all of its adopters.
with

candidates as (
    select
        topic,
        post_id,
        author_id,
        epoch_us(posted_at) as moment
    from topic_posts
    where topic in (select bucket_adoptions.topic from bucket_adoptions)
)

select
    bucket_adoptions.adoption,
    bucket_adoptions.ego,
    candidates.author_id as followee_id,
    candidates.post_id,
    candidates.moment
from candidates
inner join bucket_follows on candidates.author_id = bucket_follows.followee_id
inner join bucket_adoptions
    on
        bucket_follows.ego = bucket_adoptions.ego
        and candidates.topic = bucket_adoptions.topic
        and candidates.moment > bucket_adoptions.opens
        and candidates.moment <= bucket_adoptions.closes
