-- One row per adoption of a chosen topic that reposts what an observed followee posted or reposted.
-- The source is the original's author if the ego follows them, and else the latest reposter.
with

reposts as (
    select
        adoptions.topic,
        adoptions.user_id,
        adoptions.adopted_at,
        adoptions.reposted_author_id,
        topic_posts.reposted_post_id
    from adoptions
    inner join topic_posts
        on adoptions.topic = topic_posts.topic and adoptions.post_id = topic_posts.post_id
    semi join chosen_topics on adoptions.topic = chosen_topics.topic
    where adoptions.is_repost
),

observed_follows as (
    select
        follows.follower_id,
        follows.followee_id,
        coalesce(follows.followed_at, '-infinity') as followed_at,
        coalesce(follows.unfollowed_at, 'infinity') as unfollowed_at
    from follows
    inner join accounts on follows.followee_id = accounts.user_id
    where accounts.first_post_at is not null
),

of_followees as (
    select
        reposts.topic,
        reposts.user_id,
        reposts.reposted_author_id as source_id
    from reposts
    semi join observed_follows as follows
        on
            reposts.user_id = follows.follower_id
            and reposts.reposted_author_id = follows.followee_id
            and reposts.adopted_at >= follows.followed_at
            and reposts.adopted_at < follows.unfollowed_at
),

-- Joining the follows first keeps a post that many reposted from pairing each of them with each.
followees_of_others as materialized (
    select
        reposts.topic,
        reposts.user_id,
        reposts.adopted_at,
        reposts.reposted_post_id,
        follows.followee_id,
        follows.followed_at,
        follows.unfollowed_at
    from reposts
    anti join of_followees
        on reposts.topic = of_followees.topic and reposts.user_id = of_followees.user_id
    inner join observed_follows as follows on reposts.user_id = follows.follower_id
    where reposts.reposted_post_id is not null
)

select
    topic,
    user_id,
    source_id
from of_followees
union all
select
    followees.topic,
    followees.user_id,
    max_by(earlier.author_id, (earlier.posted_at, earlier.author_id)) as source_id
from followees_of_others as followees
inner join topic_posts as earlier
    on
        followees.topic = earlier.topic
        and followees.followee_id = earlier.author_id
        and followees.reposted_post_id = earlier.reposted_post_id
where
    earlier.posted_at >= followees.followed_at
    and earlier.posted_at < least(followees.unfollowed_at, followees.adopted_at)
group by followees.topic, followees.user_id
