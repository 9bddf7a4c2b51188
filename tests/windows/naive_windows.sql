-- The definition of a window, word for word: every adoption meets every post of every followee.
-- One row per adoption by an ego, with its features and a checksum of its stimuli.
with

ego_adoptions as (
    select
        user_id,
        topic,
        adopted_at
    from adoptions
    where user_id in (select egos.user_id from egos)
),

-- Left to itself, the planner first pairs every follow with every post, and runs out of memory.
pairs as materialized (
    select
        ego_adoptions.*,
        follows.followee_id,
        greatest(follows.followed_at, ego_adoptions.adopted_at - to_microseconds($window_us))
            as opens_at,
        least(follows.unfollowed_at, ego_adoptions.adopted_at) as closes_at
    from ego_adoptions
    inner join follows on ego_adoptions.user_id = follows.follower_id
),

window_posts as (
    select
        pairs.user_id,
        pairs.topic,
        posts.author_id,
        posts.post_id,
        rank() over (
            partition by pairs.user_id, pairs.topic order by posts.posted_at desc
        ) as event_time
    from pairs
    inner join posts
        on
            pairs.followee_id = posts.author_id
            and pairs.opens_at <= posts.posted_at
            and pairs.closes_at > posts.posted_at
),

neighbours as (
    select
        window_posts.user_id,
        window_posts.topic,
        count(*) as posts,
        nullif(count(topic_posts.post_id), 0) as stimuli,
        max(window_posts.event_time) filter (topic_posts.post_id is not null) as since_infection,
        sum(hash(window_posts.post_id, window_posts.event_time::integer))
        filter (topic_posts.post_id is not null) as checksum
    from window_posts
    left join topic_posts
        on window_posts.post_id = topic_posts.post_id and window_posts.topic = topic_posts.topic
    group by window_posts.user_id, window_posts.topic, window_posts.author_id
)

select
    ego_adoptions.user_id,
    ego_adoptions.topic,
    count(neighbours.posts) as degree,
    count(neighbours.stimuli) as infected_count,
    coalesce(count(neighbours.stimuli) / nullif(count(neighbours.posts), 0), 0) as infected_share,
    coalesce(sum(neighbours.stimuli), 0) as stimuli_total,
    coalesce(sum(neighbours.stimuli) / count(neighbours.posts), 0) as stimuli_mean,
    coalesce(stddev_pop(neighbours.stimuli), 0) as stimuli_std,
    coalesce(max(neighbours.since_infection), 0) as since_first,
    coalesce(min(neighbours.since_infection), 0) as since_last,
    coalesce(sum(neighbours.posts), 0) as window_posts,
    coalesce(sum(neighbours.checksum), 0) as stimuli_checksum
from ego_adoptions
left join neighbours
    on ego_adoptions.user_id = neighbours.user_id and ego_adoptions.topic = neighbours.topic
group by ego_adoptions.user_id, ego_adoptions.topic
