-- One row per topic or label that may name someone, the most used first.
with

spellings as (
    select original as spelling from real_ids
    union all
    -- People leave out the server in `name.bsky.social`, `name.org` or `name@mastodon.social`.
    select
        unnest([
            handle,
            regexp_extract(handle, '[^@.]+'),
            regexp_extract(handle, '[^@]+'),
            regexp_replace(handle, '\.[^.]+$', ''),
            regexp_replace(handle, '\.[^.]+\.[^.]+$', '')
        ]) as spelling
    from users
),

-- Names are compared by their letters and digits alone, as `bob.jones` becomes `#free_bob_jones`.
names as (
    select
        regexp_replace(lower(strip_accents(spelling)), '[^\pL\pN]', '', 'g') as letters,
        max(length(ltrim(spelling, '@'))) as written_length
    from spellings
    where letters <> ''
    group by letters
),

shown as (
    select
        kind,
        original,
        count(*) as uses,
        regexp_extract_all(lower(strip_accents(original)), '[\pL\pN]+') as words,
        array_to_string(words, '') as letters
    from (
        select
            'topic' as kind,
            original
        from shown_topics
        union all
        select
            'label' as kind,
            original
        from shown_labels
    ) as every_value
    where not list_contains($kept_topics::varchar[], original)
    group by kind, original
),

-- A name can only start where its opening letters do, which keeps this a hash join.
tails as (
    select
        letters,
        unnest([letters[place:] for place in range(1, length(letters) - $opening + 2)]) as tail
    from shown
),

lengths as (
    select distinct
        left(letters, $opening) as opening,
        length(letters) as size
    from names
    where written_length >= $shortest
),

holding_a_long_name as (
    select tails.letters
    from tails
    inner join lengths on left(tails.tail, $opening) = lengths.opening
    inner join names on left(tails.tail, lengths.size) = names.letters
    where names.written_length >= $shortest
),

holding_a_name_as_a_word as (
    select split.letters
    from (
        select
            letters,
            unnest(words) as word
        from shown
    ) as split
    inner join names on split.word = names.letters
    where length(split.word) >= $shortest_word
),

rare_values as (
    select value from attribute_values
    group by attribute, value
    having count(*) < $smallest_group
)

select
    kind,
    original
from shown
where
    letters in (select names.letters from names)
    or letters in (select long_name.letters from holding_a_long_name as long_name)
    or letters in (select as_word.letters from holding_a_name_as_a_word as as_word)
    or (kind = 'label' and original in (select rare_values.value from rare_values))
    -- A link, a domain or a phrase can point to a person without spelling their handle.
    or (kind = 'topic' and regexp_matches(original, '[\s\pZ./:@"]'))
    -- An event log's items may be the ids of posts.
    or (kind = 'topic' and original in (select posts.post_id from posts))
order by uses desc, original asc
