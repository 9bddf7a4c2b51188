-- One row per followed author, kind of moment and batch of such moments, in microseconds.
-- A spell is a run of posts with no gap longer than the window. An author has a post in a window
-- exactly when one of their spells began before its end and did not end before its start.
with

authors as (
    select
        author_id,
        list_sort(list(epoch_us(posted_at))) as posted,
        generate_series(1, count(*)) as positions
    from posts
    where
        hash(author_id) % $slices = $slice
        and author_id in (select follows.followee_id from follows)
    group by author_id
),

kinds as (
    select
        author_id,
        unnest(['post', 'spell_start', 'spell_end']) as kind,
        unnest([
            posted,
            list_select(posted, list_filter(
                positions, lambda i: i = 1 or posted[i] - posted[i - 1] > $window_us
            )),
            list_select(posted, list_filter(
                positions, lambda i: i = len(posted) or posted[i + 1] - posted[i] > $window_us
            ))
        ]) as moments
    from authors
),

-- A join copies a list for each follower, so a prolific author's is cut into short ones.
batches as (
    select
        author_id,
        kind,
        moments,
        unnest(range(0, len(moments), 1024)) as skipped
    from kinds
)

select
    author_id,
    kind,
    list_slice(moments, skipped + 1, skipped + 1024) as moments
from batches
