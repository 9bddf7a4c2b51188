-- One row per measure of how much the data can tell, with a caution where that is little.
with timing as (
    select
        count(*) as posts,
        case
            when max(epoch_ms(posted_at) % 60000) > 0 then 1
            -- Some zones are a quarter of an hour off the others.
            when max(epoch_ms(posted_at) % 900000) > 0 then 60
        end as fine_resolution
    from posts
),

-- Only if all times are round, since working out the local day is slow.
round_times as (
    select distinct posted_at
    from posts
    where (select fine_resolution from timing) is null
),

coarse as (
    select
        bool_and(
            posted_at in (day_start(posted_at, $time_zone), day_start(posted_at, 'UTC'))
        ) as is_daily
    from round_times
),

tagging as (
    select count(distinct post_id) as tagged from post_tags
),

network as (
    select
        count(*) as egos,
        count(authors.user_id) as egos_with_posts,
        sum(egos.observed_followees) / sum(egos.followees) as followee_coverage
    from egos
    left join authors on egos.user_id = authors.user_id
),

timelines as (
    select
        count(*) as authors,
        -- The API gives a timeline's last 3,200 posts, give or take a page.
        count(*) filter (where posts between 3150 and 3250) as capped_timelines
    from authors
),

measures as (
    select
        posts::double as posts,
        authors::double as authors,
        egos::double as egos,
        egos_with_posts::double as egos_with_posts,
        followee_coverage,
        1 - tagged / nullif(posts, 0) as untagged_share,
        case
            when posts > 0 then coalesce(fine_resolution, if(is_daily, 86400, 3600))::double
        end as time_resolution_seconds,
        capped_timelines::double as capped_timelines
    from timing, coarse, tagging, network, timelines
),

listed as (
    select *
    from (select * from measures) as wide
    unpivot include nulls (value for measure in (columns(*)))
)

select
    measure,
    value,
    case
        when measures.posts = 0 then null
        when measure = 'egos_with_posts' and value = 0 and measures.egos > 0
            then 'No ego has a post, so there is no adoption to explain.'
        when measure = 'followee_coverage' and value < 0.5
            then 'Most followees'' timelines are missing, so their influence cannot be seen.'
        -- In an event log, a user's other items show that they were present, as untagged posts do.
        when measure = 'untagged_share' and value < 0.05 and not $has_events
            then 'Nearly all posts are tagged, as in a keyword search. Whole timelines are needed.'
        when measure = 'untagged_share' and value = 1
            then 'No post has a hashtag. Check the column of text or hashtags.'
        when measure = 'time_resolution_seconds' and value >= 3600
            then 'Times are too coarse to order posts within a day or an hour, and none is assumed.'
    end as caution
from listed, measures
