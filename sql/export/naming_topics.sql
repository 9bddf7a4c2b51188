-- One row per topic or hashtag that is a user's id or handle, or has a long one inside it,
-- the most used first.
with spellings as (
    select original as spelling from real_ids
    union all
    select handle as spelling from users
    union all
    -- A hashtag cannot hold the server in `name.bsky.social` or `name@mastodon.social`.
    select regexp_extract(handle, '[^@.]+') as spelling from users
),

names as (
    select distinct lower(nfc_normalize(ltrim(spelling, '@'))) as spelling
    from spellings
    where spelling is not null
),

hashtags as (
    select
        original,
        count(*) as uses
    from shown_topics
    where not list_contains($kept_topics::varchar[], original)
    group by original
),

-- A name can only start where its opening letters do, which keeps this a hash join.
tails as (
    select
        original,
        unnest([
            original[place:] for place in range(1, length(original) - $shortest + 2)
        ]) as tail
    from hashtags
),

lengths as (
    select distinct
        left(spelling, $shortest) as opening,
        length(spelling) as letters
    from names
),

candidates as (
    select
        tails.original,
        tails.tail,
        lengths.letters
    from tails
    inner join lengths on left(tails.tail, $shortest) = lengths.opening
)

select original
from hashtags
where
    original in (select names.spelling from names)
    or original in (
        select candidates.original
        from candidates
        inner join names on left(candidates.tail, candidates.letters) = names.spelling
    )
order by uses desc, original asc
