-- One row per followed author, kind of moment and batch of such moments, in microseconds.
-- A streak is a run of posts with no gap longer than the window. An author has a post in a window
-- exactly when one of their streaks began before its end and did not end before its start.
with

authors as (
    select
        author_id,
        list_sort(list(epoch_us(posted_at))) as posted
    from posts
    -- With a signed number the remainder would be taken in 128 bits, ten times more slowly.
    where hash(author_id) % $slices::ubigint = $slice::ubigint
    group by author_id
),

gaps as (
    select
        author_id,
        posted,
        -- The places of the posts that come just before a gap.
        list_filter(
            range(1, len(posted)), lambda place: posted[place + 1] - posted[place] > $window_us
        ) as pauses
    from authors
    where author_id in (select follows.followee_id from follows)
),

kinds as (
    select
        author_id,
        unnest(['post', 'streak_start', 'streak_end']) as kind,
        unnest([
            posted,
            list_prepend(posted[1], list_transform(pauses, lambda place: posted[place + 1])),
            list_append(list_transform(pauses, lambda place: posted[place]), posted[-1])
        ]) as moments
    from gaps
)

-- A join copies a list for each follower, so a prolific author's is cut into short ones.
-- At 1,024 moments a batch, a whole vector of batches takes only 16 MB.
select
    author_id,
    kind,
    unnest(list_transform(
        range(0, len(moments), 1024),
        lambda skipped: list_slice(moments, skipped + 1, skipped + 1024)
    )) as moments
from kinds
