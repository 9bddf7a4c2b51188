-- One row per ego, kind of moment and moment of interest: how many such moments the ego's followees
-- had had by then. Each feed streams once through a histogram whose bins end at the ego's own
-- moments of interest, so it is never sorted or stored, and never meets the adoptions one by one.
-- noqa: disable=RF02
with

questions as (
    select
        ego,
        unnest(['post', 'post', 'streak_start', 'streak_end']) as kind,
        unnest([opens, closes, closes, opens]) as moment
    from bucket_adoptions
    union all
    select
        ego,
        'post' as kind,
        moment
    from sightings
),

bins as (
    select
        ego,
        kind,
        -- One small number is much quicker to group a feed by than an ego and a kind.
        3 * ego + list_position(['post', 'streak_start', 'streak_end'], kind) - 1 as feed,
        list(moment) as ends
    from questions
    group by ego, kind
),

followed as (
    select
        author_id,
        kind,
        moments
    from timelines
    where author_id in (
        select bucket_follows.followee_id from bucket_follows
        where not bucket_follows.is_bounded
    )
),

followed_for_a_time as (
    select
        author_id,
        kind,
        moments
    from timelines
    where author_id in (select held_posts.followee_id from held_posts)
),

feeds as (
    select
        bins.feed,
        bins.ends,
        unnest(followed.moments) as moment
    from bins
    inner join bucket_follows on bins.ego = bucket_follows.ego and not bucket_follows.is_bounded
    inner join followed
        on bucket_follows.followee_id = followed.author_id and bins.kind = followed.kind

    union all

    select
        bins.feed,
        bins.ends,
        unnest(list_filter(
            timeline.moments,
            lambda moment: moment >= held_posts.first_post + (bins.kind = 'streak_start')::integer
            and moment <= held_posts.last_post - (bins.kind = 'streak_end')::integer
        )) as moment
    from bins
    inner join held_posts on bins.ego = held_posts.ego
    inner join followed_for_a_time as timeline
        on held_posts.followee_id = timeline.author_id and bins.kind = timeline.kind

    union all

    select
        bins.feed,
        bins.ends,
        case
            when bins.kind = 'streak_start' and held_posts.starts_streak then held_posts.first_post
            when bins.kind = 'streak_end' and held_posts.ends_streak then held_posts.last_post
        end as moment
    from bins
    inner join held_posts on bins.ego = held_posts.ego
    where moment is not null
),

histograms as (
    select
        feed,
        histogram(moment, ends) as counts
    from feeds
    group by feed
),

binned as (
    select
        feed,
        unnest(map_keys(counts)) as moment,
        unnest(map_values(counts))::integer as in_bin
    from histograms
)

select
    feed // 3 as ego,
    ['post', 'streak_start', 'streak_end'][feed % 3 + 1] as kind,
    moment,
    (sum(in_bin) over in_time)::integer as so_far
from binned
window in_time as (partition by feed order by moment rows unbounded preceding)
