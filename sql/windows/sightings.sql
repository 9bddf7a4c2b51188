-- One row per listed stimulus, before its event time is known. Posts reach adoptions only by way of
-- follows, so a giant hashtag is never joined to all of its adopters. Nor is a flood joined to all
-- who follow it: a window's part of it is found by its two ends. Of that part the first post and
-- the latest ones are listed, $most in all, and the first `stands_for` those that are left out.
with

flooders as (
    select distinct
        flood,
        topic,
        author_id
    from floods
),

candidates as (
    select
        topic_posts.topic,
        topic_posts.post_id,
        topic_posts.author_id,
        epoch_us(topic_posts.posted_at) as moment
    from topic_posts
    anti join flooders
        on topic_posts.topic = flooders.topic and topic_posts.author_id = flooders.author_id
    where topic_posts.topic in (select bucket_adoptions.topic from bucket_adoptions)
),

flooded_windows as (
    select
        bucket_adoptions.adoption,
        bucket_adoptions.ego,
        flooders.flood,
        greatest(bucket_adoptions.opens + 1, bucket_follows.since) as earliest,
        least(bucket_adoptions.closes, bucket_follows.until - 1) as latest
    from bucket_adoptions
    inner join (
        bucket_follows
        inner join flooders on bucket_follows.followee_id = flooders.author_id
    ) on bucket_adoptions.ego = bucket_follows.ego and bucket_adoptions.topic = flooders.topic
),

instants as (
    select
        flood,
        moment,
        min(place) as first_place,
        max(place) as last_place
    from floods
    group by flood, moment
),

listed as (
    select
        flooded.adoption,
        flooded.ego,
        heads.first_place,
        greatest(heads.first_place + 1, tails.last_place - $most + 2) as resumes_at,
        unnest(list_prepend(heads.first_place, range(resumes_at, tails.last_place + 1))) as place
    from flooded_windows as flooded
    asof inner join instants as heads
        on flooded.flood = heads.flood and flooded.earliest <= heads.moment
    asof inner join instants as tails
        on flooded.flood = tails.flood and flooded.latest >= tails.moment
    where heads.first_place <= tails.last_place
)

select
    bucket_adoptions.adoption,
    bucket_adoptions.ego,
    candidates.author_id as followee_id,
    candidates.post_id,
    candidates.moment,
    1 as stands_for
from candidates
inner join bucket_follows
    on
        candidates.author_id = bucket_follows.followee_id
        and candidates.moment >= bucket_follows.since
        and candidates.moment < bucket_follows.until
inner join bucket_adoptions
    on
        bucket_follows.ego = bucket_adoptions.ego
        and candidates.topic = bucket_adoptions.topic
        and candidates.moment > bucket_adoptions.opens
        and candidates.moment <= bucket_adoptions.closes

union all

select
    listed.adoption,
    listed.ego,
    floods.author_id as followee_id,
    floods.post_id,
    floods.moment,
    if(listed.place = listed.first_place, listed.resumes_at - listed.place, 1)::int as stands_for
from listed
inner join floods on listed.place = floods.place
