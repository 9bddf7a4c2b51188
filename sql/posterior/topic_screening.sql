-- One row per topic, with what stands in the way of a fit, if anything does.
with

ego_posts as (
    select
        posts.author_id,
        posts.posted_at
    from posts
    semi join egos on posts.author_id = egos.user_id
),

-- In an event log, activity on other items shows that a user was present, as untagged posts do.
ego_tagged as (
    select
        topic_posts.author_id,
        topic_posts.posted_at
    from topic_posts
    semi join egos on topic_posts.author_id = egos.user_id
    where not $is_event_log
),

-- Time zones are offset by quarters of an hour, so local dates and hours are caught too.
timing as (
    select bool_and(epoch_ms(posted_at) % 900000 = 0) and sum(posts) > 2 * count(*) as is_coarse
    from (
        select
            posted_at,
            count(*) as posts
        from ego_posts
        group by posted_at
    ) as instants
),

first_untagged as (
    select
        ego_posts.author_id,
        min(ego_posts.posted_at) as posted_at
    from ego_posts
    anti join ego_tagged
        on ego_posts.author_id = ego_tagged.author_id and ego_posts.posted_at = ego_tagged.posted_at
    group by ego_posts.author_id
),

-- In threads and keyword searches most users appear once, or never without a hashtag.
timelines as (
    select avg((counts.posts > 1 and first_untagged.posted_at is not null)::integer) as share
    from (
        select
            author_id,
            count(*) as posts
        from ego_posts
        group by author_id
    ) as counts
    left join first_untagged on counts.author_id = first_untagged.author_id
),

sizes as (
    select
        adoptions.topic,
        count(fresh.user_id) as adopters,
        count(egos.user_id) as ego_adopters,
        sum(egos.observed_followees) / sum(egos.followees) as followee_coverage,
        avg(fresh.is_repost::integer) as repost_share,
        count(*) filter (first_untagged.posted_at < fresh.adopted_at) as seen_untagged
    from adoptions
    left join adoptions as fresh
        on adoptions.topic = fresh.topic and adoptions.user_id = fresh.user_id and fresh.is_fresh
    left join egos on fresh.user_id = egos.user_id
    left join first_untagged on fresh.user_id = first_untagged.author_id
    group by adoptions.topic
)

select
    sizes.topic,
    sizes.adopters,
    sizes.ego_adopters,
    sizes.followee_coverage,
    sizes.repost_share,
    case
        when sizes.ego_adopters < $min_adopters
            then
                format('Too few adopters: a fit needs {} who are egos.', $min_adopters)
                || ' More followee lists, or merged spellings, would add some.'
        when timing.is_coarse
            then 'Times are too coarse to tell who posted before whom.'
        when 3 * timelines.share < 1 or 3 * sizes.seen_untagged < sizes.ego_adopters
            then
                'Most adopters have no untagged posts before adopting, as in threads or a keyword'
                || ' search, so nothing shows when they were convinced. Collect whole timelines.'
        when coalesce(sizes.followee_coverage, 0) = 0
            then 'No timeline of any adopter''s followee is held, so nothing shows what they saw.'
        when
            row_number() over (order by sizes.ego_adopters desc, sizes.topic asc) > $max_topics
            and not list_contains($named::varchar[], sizes.topic)
            then format('Not fitted: not among the {} largest topics, nor named.', $max_topics)
    end as obstacle
from sizes, timing, timelines
