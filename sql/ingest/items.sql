-- One row per item of any format, with the rules for ids, times and hashtags applied.
with cleaned as (
    select
        * replace (
            exact_id(post_id) as post_id,
            coalesce(exact_id(author_id), filled(handle)) as author_id,
            ltrim(filled(handle), '@') as handle,
            exact_id(reposted_post_id) as reposted_post_id,
            exact_id(reposted_author_id) as reposted_author_id,
            exact_id(follower_id) as follower_id,
            exact_id(followee_id) as followee_id,
            unescaped(text) as text
        ),
        instant(posted_at) as instant,
        month_first_instant(posted_at) as month_first_at
    from fields
),

described as (
    select
        *,
        case
            when item not in ('post', 'original') then null
            when is_repost or reposted_post_id is not null then 'repost'
            when is_quote then 'quote'
            when is_reply then 'reply'
            else 'post'
        end as kind,
        coalesce(reposted_tags, case when reposted_text is not null then tags_in(unescaped(reposted_text)) end) as original_tags,
        coalesce(tags, tags_in(text)) as own_tags,
        coalesce(
            if_rounded(post_id),
            if_rounded(author_id),
            if_rounded(reposted_post_id),
            if_rounded(reposted_author_id),
            if_rounded(follower_id),
            if_rounded(followee_id)
        ) as rounded,
        case
            when fault is not null then fault
            when item = 'notice' then null
            when item = 'follow' and (follower_id is null or followee_id is null)
                then 'an end of the follow is missing'
            when item in ('account', 'author') and author_id is null then 'no account id'
            when item in ('post', 'original') and post_id is null and lacks_post_id is not true
                then 'no post id'
            when item = 'post' and author_id is null and lacks_author is not true then 'no author'
            when item = 'post' and posted_at is null then 'no time'
            when item = 'post' and coalesce(
                coalesce(instant, month_first_at)
                not between timestamptz '1970-01-01 00:00:00Z' and timestamptz '2200-01-01 00:00:00Z',
                true
            ) then 'the time ' || to_json(posted_at[:40]) || ' cannot be read'
            when is_malformed(author_id) or is_malformed(follower_id) or is_malformed(followee_id)
                then 'a cell holds something other than one account'
        end as flaw
    from cleaned
),

judged as (
    select
        *,
        case
            when rounded is not null then rounded
            when flaw is null or json is null then flaw
            when regexp_full_match(json, '[\s\x1a]*') then null
            when contains(json, chr(0)) then 'not text in UTF-8, UTF-16 or Windows-1252'
            when json_valid(mended(json))
                then case
                    when coalesce(post_id, author_id) is not null then flaw
                    when not list_has_any(json_keys(mended(json)), getvariable('notice_keys'))
                        then flaw
                end
            when not ends_with(json, chr(10)) then 'the last line is not finished'
            else 'not valid JSON'
        end as reason
    from described
)

select
    source,
    line,
    case
        when rounded is not null then 'rounded'
        when flaw is not null and item in ('original', 'author') then 'context'
        when reason is not null then 'rejected'
        when flaw is not null then 'notice'
        else item
    end as item,
    reason,
    post_id,
    author_id,
    handle,
    instant as posted_at,
    month_first_at,
    month_first_at is null and is_year_last(posted_at) and posted_at[1:3] not like '%.%' as day_first_only,
    not contains(posted_at, ':') and not regexp_matches(posted_at, '\d{9}|\dT\d') as date_only,
    kind,
    text,
    list_distinct(list_transform(
        coalesce(original_tags, case when kind = 'repost' then uncut(own_tags, text) else own_tags end),
        lambda tag: nullif(tag_key(tag), '')
    )) as tags,
    original_tags is not null as has_original,
    reposted_post_id,
    reposted_author_id,
    reposted_handle,
    follower_id,
    followee_id,
    owner_id,
    lists_followers
from judged
