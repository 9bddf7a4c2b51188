-- One row per copy of a repeated post. The fullest copy is kept, whatever the order of the files.
-- An edited post has the time of its first version, and the text and hashtags of its last.
with ranked as (
    select
        *,
        row_number() over fullest_first = 1 as is_best,
        first_value(
            { 'author_id': author_id, 'version_id': version_id, 'at': posted_at, 'text': text }
        ) over fullest_first as best,
        min(posted_at) over (partition by post_id) as first_posted_at
    from post_copies
    where hash(post_id) in (select id_hash from repeated_ids)
    window fullest_first as (
        partition by post_id
        order by
            try_cast(version_id as hugeint) desc nulls last,
            date_only asc,
            reposted_post_id is null,
            length(text) desc nulls last,
            posted_at,
            hash(author_id, kind, text, reposted_post_id, reposted_author_id, reposted_handle),
            place asc,
            line asc
    )
)

select
    * exclude (is_best, best, first_posted_at) replace (
        case when best.version_id is null then posted_at else first_posted_at end as posted_at,
        case when version_id is not distinct from best.version_id then tags else [] end as tags,
        case when version_id is not distinct from best.version_id then links else [] end as links
    ),
    case
        when is_best then 'kept'
        when author_id <> best.author_id then 'clash'
        -- Copies of one post may differ in their zone, or in how much of the text they have.
        when
            best.version_id is null
            and posted_at <> best.at
            and left(text, 10) <> left(best.text, 10)
            then 'clash'
        else 'duplicate'
    end as fate
from ranked
