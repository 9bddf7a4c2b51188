-- A table of posts, under the column names of `ingest/columns.py`.
with cells as (
    select
        * replace (
            filled(posted_at) as posted_at,
            lower(trim(kind)) as kind,
            -- twarc-csv writes a line break as a backslash and an n.
            case
                when getvariable('format') = 'twarc-csv' then replace(text, '\n', chr(10))
                when starts_with(text, ' ') or ends_with(text, ' ') then nullif(trim(text), '')
                else nullif(text, '')
            end as text
        ),
        -- rtweet puts an x before ids, so that spreadsheets leave them alone.
        case when getvariable('format') = 'rtweet' then 'x' else '' end as guard,
        -- Only a table that says nothing of reposts leaves them to be told from the text.
        case
            when coalesce(is_repost, reposted_post_id, reposted_author_id, kind) is null
                then credited_in(text)
        end as credited
    from records
)

select
    source,
    line,
    position,
    fault,
    case
        when posted_at is not null then 'post'
        when trim(concat(post_id, author_id, handle, text, hashtags)) = '' then 'notice'
        else 'post'
    end as item,
    ltrim(post_id, guard) as post_id,
    true as lacks_post_id,
    ltrim(author_id, guard) as author_id,
    filled(handle) as handle,
    case
        when filled(time_of_day) is null then posted_at
        when regexp_matches(time_of_day, '^ ?\d\d?:') then posted_at || ' ' || trim(time_of_day)
        else trim(time_of_day)
    end as posted_at,
    text,
    case when filled(hashtags) is not null then listed_tags(trim(hashtags)) end as tags,
    lower(trim(is_repost)) in ('true', 't', '1', 'yes')
    or kind in ('repost', 'retweet', 'retweeted', 'reblog')
    or coalesce(nullif(nullif(filled(reposted_author_id), '0'), '-1'), credited) is not null
        as is_repost,
    kind in ('reply', 'replied_to') or filled(replied_to) is not null as is_reply,
    kind in ('quote', 'quoted') or filled(quoted) is not null as is_quote,
    -- Some exports write 0 or -1 for a post that is no repost.
    nullif(nullif(ltrim(reposted_post_id, guard), '0'), '-1') as reposted_post_id,
    ltrim(reposted_author_id, guard) as reposted_author_id,
    coalesce(filled(reposted_handle), credited) as reposted_handle,
    filled(reposted_text) as reposted_text
from cells
