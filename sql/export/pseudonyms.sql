-- One row per id, topic or label to be replaced: 80 bits of HMAC-SHA-256 of `kind:original`.
with originals as (
    select
        'user' as kind,
        original
    from real_ids
    union all
    select
        kind,
        original
    from naming_topics
),

digests as (
    select
        kind,
        original,
        sha256($outer_pad || unhex(sha256($inner_pad || encode(kind || ':' || original)))) as digest
    from originals
)

select
    kind,
    original,
    -- Letters only, so that no pseudonym holds a numeric id by chance.
    kind || '_' || translate(left(digest, 20), '0123456789', 'ghjkmnpqrs') as pseudonym
from digests
