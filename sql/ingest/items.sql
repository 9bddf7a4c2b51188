-- One row per item of any format, with the rules for ids, times and hashtags applied.
with screened as (
    select
        *,
        item in ('post', 'original', 'long form') as is_post,
        -- Nearly all ids are digits, and one look at them spares each the rules for ids.
        regexp_full_match(
            concat(
                post_id, author_id, reposted_post_id, reposted_author_id, follower_id, followee_id
            ),
            '\d*'
        ) as plain,
        has_either_order(posted_at) as either_order,
        has_either_order(unfollowed_at) as ends_in_either_order
    from fields
),

cleaned as (
    select
        * replace (
            exact_id(post_id, plain) as post_id,
            coalesce(exact_id(author_id, plain), address, nullif(handle, 'handle.invalid'))
                as author_id,
            plain_handle(handle) as handle,
            exact_id(reposted_post_id, plain) as reposted_post_id,
            exact_id(reposted_author_id, plain) as reposted_author_id,
            exact_id(follower_id, plain) as follower_id,
            exact_id(followee_id, plain) as followee_id,
            unescaped(text) as text,
            machine_instant(seen_at) as seen_at
        ),
        case when posted_at is not null then instant(posted_at) end as declared_at,
        case when either_order then year_last_instant(posted_at, '\1-\2') end as month_first_at,
        case when unfollowed_at is not null then instant(unfollowed_at) end as ended_at,
        case when ends_in_either_order then year_last_instant(unfollowed_at, '\1-\2') end
            as month_first_ended_at
    from screened
),

timed as (
    select
        * replace (in_zone(month_first_at, time_zone) as month_first_at),
        case when declared_at > seen_at then seen_at else in_zone(declared_at, time_zone) end
            as instant,
        -- An archive from another platform, which nobody saw on Bluesky at the time it declares.
        item = 'post'
        and starts_with(post_id, 'at://')
        and declared_at < bluesky_opened_at()
        and seen_at - declared_at > backdating_margin() as is_imported
    from cleaned
),

described as (
    select
        *,
        case
            when not is_post then null
            when is_repost or reposted_post_id is not null then 'repost'
            when is_quote then 'quote'
            when is_reply then 'reply'
            else 'post'
        end as kind,
        case
            when not plain or author_id = handle
                then coalesce(
                    if_rounded(post_id),
                    if_rounded(author_id),
                    if_rounded(reposted_post_id),
                    if_rounded(reposted_author_id),
                    if_rounded(follower_id),
                    if_rounded(followee_id)
                )
        end as rounded,
        case
            when not is_post or reposted_tags is not null then reposted_tags
            when tags is not null and reposted_text is null then tags
            else tags_in(coalesce(unescaped(reposted_text), text))
        end as found_tags,
        case
            when fault is not null then fault
            when item = 'notice' then null
            when item = 'follow' and (follower_id is null or followee_id is null)
                then 'an end of the follow is missing'
            when item in ('account', 'author') and author_id is null then 'no account id'
            when is_post and post_id is null and lacks_post_id is not true then 'no post id'
            when item = 'post' and author_id is null and lacks_author is not true then 'no author'
            when item = 'post' and posted_at is null then 'no time'
            when ended_at < instant and item = 'follow' and not either_order
                then 'the follow ends before it begins'
            when
                item in ('post', 'follow')
                and instant is null
                and regexp_full_match(posted_at, '[34]\d{4}([.,]\d+)?')
                then 'the time is a spreadsheet''s serial number; format the column as a date'
            when
                item in ('post', 'follow')
                and posted_at is not null
                and not is_plausible(coalesce(instant, month_first_at))
                then 'the time ' || to_json(left(posted_at, 40)) || ' cannot be read'
            when
                unfollowed_at is not null
                and not is_plausible(coalesce(ended_at, month_first_ended_at))
                then 'the time ' || to_json(left(unfollowed_at, 40)) || ' cannot be read'
            when plain and coalesce(author_id <> handle, true) then null
            when is_malformed(author_id) or is_malformed(follower_id) or is_malformed(followee_id)
                then
                    'a cell holds something other than one account; for lists in cells, give a'
                    || ' SELECT under [inputs.select], as docs/inputs.md shows'
        end as flaw
    from timed
),

judged as (
    select
        *,
        joined_tags(found_tags, more_hashtags) as all_tags,
        case
            when rounded is not null then rounded
            when flaw is null or json is null then flaw
            when regexp_full_match(json, '[\s\x1a]*') then null
            when contains(json, chr(0)) then 'not text in UTF-8, UTF-16 or Windows-1252'
            when json_valid(mended(json))
                then
                    case
                        when coalesce(post_id, author_id) is not null then flaw
                        when regexp_matches(json, '"(text|full_text|username)"\s*:') then flaw
                        when not list_has_any(json_keys(mended(json)), getvariable('notice_keys'))
                            then flaw
                    end
            when regexp_matches(json, '\}\s*\{') then 'not valid JSON: records are run together'
            when not ends_with(json, chr(10)) then 'the last line is not finished'
            else 'not valid JSON'
        end as reason
    from described
)

select
    source,
    line,
    case when is_post and post_id is null then position end as position,
    case
        when rounded is not null then 'rounded'
        when flaw is not null and item in ('original', 'author', 'long form') then 'context'
        when reason is not null then 'rejected'
        when flaw is not null or is_imported then 'notice'
        else item
    end as item,
    reason,
    case
        when is_imported
            then 'posts dated before Bluesky opened were imported from elsewhere, and are left out.'
        else remark
    end as remark,
    coalesce(first_id, post_id) as post_id,
    case when first_id <> post_id then post_id end as version_id,
    author_id,
    handle,
    address,
    instant as posted_at,
    month_first_at,
    ended_at,
    month_first_ended_at,
    (either_order and month_first_at is null)
    or (ends_in_either_order and month_first_ended_at is null) as day_first_only,
    case
        when contains(posted_at, ':') then false else not regexp_matches(posted_at, '\d{9}|\dT\d')
    end as date_only,
    kind,
    case when item = 'post' then text end as text,
    reposted_tags is not null or reposted_text is not null as has_original,
    case when kind = 'repost' and not has_original then uncut_tags(all_tags, text) else all_tags end
        as tags,
    case
        when getvariable('reads_links') and is_post
            then coalesce(links, links_in(coalesce(reposted_text, text)))
    end as links,
    coalesce(is_event, false) as is_event,
    reposted_post_id,
    reposted_author_id,
    reposted_handle,
    via_post_id,
    follower_id,
    followee_id,
    owner_id,
    lists_followers
from judged
