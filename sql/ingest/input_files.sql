-- One row per file, or member of a zip. A record of a kind that was not asked for is a notice.
with tallies as (
    select
        place,
        'rejected' as tally,
        count(*) as n
    from set_aside
    group by all
    union all
    select
        place,
        fate,
        count(*) as n
    from repeated_posts
    group by all
    union all
    select
        place,
        if(is_listed, 'listed', 'edge') as tally,
        count(*) as n
    from written_follows
    group by all
    union all
    select
        place,
        if(is_left_out, 'loop', 'follow') as tally,
        count(*) as n
    from kept_follows
    group by all
    union all
    select
        place,
        'excluded' as tally,
        count(*) as n
    from sound_posts
    where fate = 'kept' and author_id in (select user_id from excluded)
    group by all
),

counted as (
    select
        sources.*,
        coalesce(sum(n) filter (where tally = 'rejected'), 0) as rejected,
        coalesce(sum(n) filter (where tally = 'duplicate'), 0) as repeated_posts,
        coalesce(sum(n) filter (where tally = 'clash'), 0) as clashes,
        coalesce(sum(n) filter (where tally = 'excluded'), 0) as excluded_posts,
        coalesce(sum(n) filter (where tally = 'listed'), 0) as listed,
        coalesce(sum(n) filter (where tally = 'edge'), 0) as edges,
        coalesce(sum(n) filter (where tally = 'loop'), 0) as loops,
        coalesce(sum(n) filter (where tally = 'follow'), 0) as follows
    from sources
    left join tallies on sources.place = tallies.place
    group by all
)

select
    path,
    format,
    bytes,
    sha256,
    records,
    if(gives_posts, post_items, 0) - repeated_posts - clashes - excluded_posts as posts,
    follows,
    posts + follows + accounts - listed as kept,
    repeated_posts + edges + listed - follows - loops as duplicates,
    notices + loops + excluded_posts
    + if(gives_posts, 0, post_items) + follow_items - edges as notices,
    rejected,
    read_as,
    skipped_because
from counted
