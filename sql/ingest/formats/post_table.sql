-- A table of posts, under the column names of `ingest/column_names.py`.
with cells as (
    select
        * replace (
            filled(posted_at) as posted_at,
            lower(trim(kind)) as kind,
            filled(reposter_id) as reposter_id,
            case
                when long_text <> '' then coalesce(filled(long_text), text)
                -- twarc-csv writes a line break as a backslash and an n.
                when getvariable('format') = 'twarc-csv' then replace(text, '\n', chr(10))
                -- minet appends a quoted post to the text, between guillemets.
                when getvariable('format') = 'minet' and filled(quoted) is not null
                    then regexp_replace(text, '(?s) ?« \w+: .* — https?://\S+ »', '')
                -- Some versions of GetOldTweets put a space after each `#`.
                when regexp_full_match(more_hashtags, '#[# ]*') then replace(text, '# ', '#')
                when starts_with(text, ' ') or ends_with(text, ' ') then nullif(trim(text), '')
                else nullif(text, '')
            end as text
        ),
        -- rtweet puts an x before ids, so that spreadsheets leave them alone.
        case when getvariable('format') = 'rtweet' then 'x' else '' end as guard
    from records
),

posts as (
    select
        * replace (
            restored(text) as text,
            ltrim(post_id, guard) as post_id,
            case
                -- A Bluesky post's address holds its author's id.
                when starts_with(post_id, 'at://did:') then did_of(post_id)
                when joined_at <> '' then author_id || ' (' || joined_at || ')'
                else ltrim(author_id, guard)
            end as author_id
        )
    from cells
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
    -- A row with a reposter describes the original, and stands for its repost.
    case when reposter_id is null then post_id else reposter_id || '/repost/' || post_id end
        as post_id,
    true as lacks_post_id,
    nullif(regexp_extract(edit_history, '\d+'), '') as first_id,
    coalesce(reposter_id, author_id) as author_id,
    getvariable('format') = 'table of one account''s posts' as lacks_author,
    case when reposter_id is null then filled(handle) else filled(reposter_handle) end as handle,
    case when server <> '' then full_address(filled(handle), '//' || server) end as address,
    case
        when reposter_id is not null then filled(reposted_at)
        else with_time_of_day(posted_at, time_of_day)
    end as posted_at,
    filled(time_zone) as time_zone,
    text,
    case when filled(hashtags) is not null then listed_tags(trim(hashtags)) end as tags,
    case when filled(more_hashtags) is not null then listed_tags(trim(more_hashtags)) end
        as more_hashtags,
    case when getvariable('reads_links') then listed_links(links) end as links,
    lower(trim(is_repost)) in ('true', 't', '1', '1.0', 'yes')
    or kind in ('repost', 'retweet', 'retweeted', 'reblog')
    or nullif(nullif(filled(reposted_author_id), '0'), '-1') is not null
    -- Only a table that says nothing of reposts leaves them to be told from the text.
    or (
        coalesce(is_repost, reposted_post_id, reposted_author_id, kind) is null
        and credited_in(text) is not null
    ) as is_repost,
    kind in ('reply', 'replied_to') or filled(replied_to) is not null as is_reply,
    kind in ('quote', 'quoted') or filled(quoted) is not null as is_quote,
    case
        when reposter_id is not null then post_id
        -- Some exports write 0 or -1 for a post that is no repost.
        else nullif(nullif(ltrim(reposted_post_id, guard), '0'), '-1')
    end as reposted_post_id,
    case when reposter_id is null then ltrim(reposted_author_id, guard) else author_id end
        as reposted_author_id,
    coalesce(filled(reposted_handle), credited_in(text)) as reposted_handle,
    case when reposted_text <> '' then restored(filled(reposted_text)) end as reposted_text
from posts
