-- One row per measure of how much the data can tell, with a caution where that is little.
with timing as (
    select
        count(*) as posts,
        case
            when max(epoch_ms(posted_at) % 60000) > 0 then 1
            when max(epoch_ms(posted_at) % 900000) > 0 then 60
            when count(*) > 0 then null
        end as fine_resolution
    from posts
),

-- Reached only if all times are round, since working out the local day is slow.
coarse as (
    select if(bool_and(posted_at in (day_start(posted_at, $time_zone), day_start(posted_at, 'UTC'))), 86400, 3600) as resolution
    from (select distinct posted_at from posts where (select fine_resolution from timing) is null)
),

measures as (
    select
        timing.posts::double as posts,
        (select count(*) from authors)::double as authors,
        (select count(*) from egos)::double as egos,
        (select count(*) from egos semi join authors using (user_id))::double as egos_with_posts,
        (select sum(observed_followees) / sum(followees) from egos) as followee_coverage,
        1 - (select count(distinct post_id) from post_tags) / nullif(timing.posts, 0) as untagged_share,
        if(timing.posts > 0, coalesce(fine_resolution, resolution), null)::double as time_resolution_seconds,
        -- The API gives a timeline's last 3,200 posts, give or take a page.
        (select count(*) from authors where posts between 3150 and 3250)::double as capped_timelines
    from timing, coarse
)

select
    measure,
    value,
    case
        when measure = 'egos_with_posts' and value = 0 and (select posts * egos from measures) > 0
            then 'No ego has a post, so there is no adoption to explain.'
        when measure = 'followee_coverage' and value < 0.5 and (select posts from measures) > 0
            then 'Most followees'' timelines are missing, so social influence is understated.'
        when measure = 'untagged_share' and value < 0.05
            then 'Nearly every post has a hashtag, as in a keyword search. Mechanisms need whole timelines.'
        when measure = 'untagged_share' and value = 1
            then 'No post has a hashtag. Check the column of text or hashtags.'
        when measure = 'time_resolution_seconds' and value >= 3600
            then 'Times are too coarse to order posts within a day or an hour, and none is assumed.'
    end as caution
from measures
unpivot include nulls (value for measure in (columns(*)))
