-- One row per user and topic: the first post in which they used it, and whether that is fresh.
-- docs/topics.md explains the rule for earlier users. It looks no further ahead than `horizon`,
-- so later posts leave older adoptions as they are. Times are in days.
with

limits as (
    select
        -- Four weeks hold several uses of a weekly habit, and outlast most news.
        28 as horizon,
        -- A topic that was in use from the start never runs further below its usual share of posts.
        4 as deepest_shortfall,
        -- Added to the uses so far, since even a steady topic has to wait for its first.
        1 as spare_uses,
        -- If this share of a topic's users come back after a week, the others need not show it too.
        0.15 as least_returning,
        -- A wait is too long for an earlier user if their later uses give it a smaller chance.
        0.05 as plausible_wait,
        -- Every user is tested for a late start, so that test must very rarely fail by chance.
        0.00001 as plausible_silence
),

first_uses as (
    select
        author_id as user_id,
        topic,
        posted_at as adopted_at,
        post_id,
        reposted_author_id,
        is_repost
    from topic_posts
    qualify row_number() over (
        partition by author_id, topic
        -- Ids grow with time and settle posts made in the same second. As text, shorter is smaller.
        order by posted_at, length(post_id::varchar), post_id
    ) = 1
),

uses as not materialized (
    select
        topic,
        author_id,
        epoch(posted_at) / 86400 as used_on
    from topic_posts
),

-- Only a topic that someone used on two days can be anyone's habit.
debuts as (
    select
        topic,
        min(used_on) as debut
    from uses
    group by topic
    having max(used_on) >= min(used_on) + 1
),

opening_uses as (
    select
        uses.topic,
        uses.author_id,
        uses.used_on,
        debuts.debut
    from uses
    inner join debuts on uses.topic = debuts.topic
    where uses.used_on < debuts.debut + (select limits.horizon from limits)
),

habits as (
    select
        topic,
        avg(has_returned::integer) >= (select limits.least_returning from limits) as is_common
    from (
        select
            topic,
            max(used_on) >= min(used_on) + 7 as has_returned,
            bit_or(1 << floor((used_on - debut) / 7)::integer) as weeks_used
        from opening_uses
        group by topic, author_id
    ) as opening_users
    group by topic
    having
        bit_count(bit_or(weeks_used)) = (select limits.horizon / 7 from limits)
        and bool_or(has_returned)
),

-- Counting the study's posts in place of hours allows for nights, holidays and stray old posts.
post_clock as (
    select
        epoch_us(posted_at) // 3600000000 as clock_hour,
        sum(count(*)) over (order by clock_hour) - count(*) as posts_before
    from posts
    group by clock_hour
),

paces as (
    select
        opening_uses.topic,
        post_clock.posts_before,
        rank() over (partition by opening_uses.topic order by post_clock.clock_hour) - 1 as so_far,
        count(*) over whole_topic / (
            max(post_clock.posts_before) over whole_topic
            - min(post_clock.posts_before) over whole_topic
        ) as usual_share
    from opening_uses
    inner join post_clock on floor(opening_uses.used_on * 24) = post_clock.clock_hour
    where opening_uses.topic in (select habits.topic from habits)
    window whole_topic as (partition by opening_uses.topic)
),

older_than_the_data as (
    select paces.topic
    from paces, limits
    group by paces.topic
    having bool_and(
        paces.posts_before * paces.usual_share
        <= limits.deepest_shortfall * (paces.so_far + limits.spare_uses)
    )
),

timeline_starts as (
    select
        author_id,
        epoch(min(posted_at)) / 86400 as started_on
    from posts
    group by author_id
),

early_adoptions as (
    select
        first_uses.user_id,
        first_uses.topic,
        debuts.debut,
        timeline_starts.started_on,
        epoch(first_uses.adopted_at) / 86400 as adopted_on,
        first_uses.topic in (select older.topic from older_than_the_data as older) as is_older,
        timeline_starts.started_on - debuts.debut as silence
    from first_uses
    inner join timeline_starts on first_uses.user_id = timeline_starts.author_id
    inner join debuts on first_uses.topic = debuts.topic
    where
        adopted_on < timeline_starts.started_on + (select limits.horizon from limits)
        and (is_older or silence > 1)
),

opening_posts as (
    select
        posts.author_id,
        count(*) - 1 as later_posts
    from posts
    inner join timeline_starts on posts.author_id = timeline_starts.author_id
    where
        epoch(posts.posted_at) / 86400
        < timeline_starts.started_on + (select limits.horizon from limits)
        and timeline_starts.author_id in (
            select early_adoptions.user_id from early_adoptions
            where early_adoptions.silence > 1
        )
    group by posts.author_id
),

later_uses as (
    select
        early_adoptions.user_id,
        early_adoptions.topic,
        count(*) as later_uses,
        max(uses.used_on - early_adoptions.adopted_on) >= 7 as has_returned
    from uses
    inner join early_adoptions
        on uses.author_id = early_adoptions.user_id and uses.topic = early_adoptions.topic
    -- Further uses within a day belong to the same occasion.
    where
        uses.used_on - early_adoptions.adopted_on between 1 and (select limits.horizon from limits)
    group by early_adoptions.user_id, early_adoptions.topic
),

-- If events come at a steady rate, and n of them fall in the horizon, then the chance that none
-- fell in the w days before it is (horizon / (horizon + w)) ^ n.
waits as (
    select
        early.user_id,
        early.topic,
        early.is_older and (habits.is_common or later_uses.has_returned) as is_old_habit,
        coalesce(later_uses.later_uses, 0) as repeats,
        early.silence > 1
        and pow(limits.horizon / (limits.horizon + abs(early.silence)), opening_posts.later_posts)
        < limits.plausible_silence as starts_late,
        early.adopted_on
        - if(starts_late, early.started_on, least(early.started_on, early.debut)) as wait
    from early_adoptions as early
    cross join limits
    left join opening_posts on early.user_id = opening_posts.author_id
    left join habits on early.topic = habits.topic
    left join later_uses on early.user_id = later_uses.user_id and early.topic = later_uses.topic
),

earlier_users as (
    select
        waits.user_id,
        waits.topic
    from waits, limits
    where
        (waits.is_old_habit or (waits.starts_late and waits.repeats > 0))
        and waits.wait < limits.horizon
        and pow(limits.horizon / (limits.horizon + waits.wait), waits.repeats)
        >= limits.plausible_wait
        and getvariable('period_whole_histories') is not true
)

select
    first_uses.user_id,
    first_uses.topic,
    first_uses.adopted_at,
    first_uses.post_id,
    first_uses.reposted_author_id,
    first_uses.is_repost,
    earlier_users.user_id is null
    and coalesce(first_uses.adopted_at >= getvariable('period_start'), true)
    and coalesce(first_uses.adopted_at < getvariable('period_end'), true) as is_fresh
from first_uses
left join earlier_users
    on first_uses.user_id = earlier_users.user_id and first_uses.topic = earlier_users.topic
