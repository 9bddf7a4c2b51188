-- One row per source, in the order of their paths: its items' numbers, and what decides how
-- they are read.
with items as (
    select
        *,
        item in ('post', 'follow') as is_dated,
        case
            when strlen(coalesce(followee_id, post_id, author_id)) between 18 and 19
                then coalesce(followee_id, post_id, author_id)
        end as long_id
    from cached_items
),

facts as (
    select
        source,
        count(*) filter (where item not in ('original', 'author', 'long form', 'context'))
            as records,
        count(*) filter (where item = 'post') as post_items,
        count(*) filter (where item = 'follow') as follow_items,
        count(*) filter (where item = 'account') as accounts,
        count(*) filter (where item = 'notice') as notices,
        count(*) filter (where item = 'post' and date_only) as dates_only,
        count(*) filter (where item in ('post', 'long form') and author_id is null) as authorless,
        count(*) filter (where item = 'account' and owner_id is null) as ownerless,
        min(author_id) filter (where item = 'account') as first_account,
        min(line) filter (where item = 'rounded') as rounded_line,
        arg_min(reason, line) filter (where item = 'rounded') as rounded_id,
        -- A day above 12 can be read one way only, and tells the order of the file's other dates.
        min(line) filter (where is_dated and day_first_only) as day_first_line,
        min(line) filter (
            where is_dated and (
                (posted_at is null and month_first_at is not null)
                or (ended_at is null and month_first_ended_at is not null)
            )
        ) as month_first_line,
        min(line) filter (
            where is_dated and (posted_at <> month_first_at or ended_at <> month_first_ended_at)
        ) as ambiguous_line,
        -- Shown as a plain number, a rounded id has zeros from its 16th digit on.
        count(*) filter (where long_id is not null) as long_ids,
        count(*) filter (where ends_with(long_id, if(strlen(long_id) = 18, '000', '0000')))
            as padded_ids,
        min(long_id) as least_long_id,
        max(long_id) as greatest_long_id
    from items
    group by source
)

select
    parsed_sources.* exclude (header, mapped) replace (
        skipped_because::varchar as skipped_because,
        read_as::varchar as read_as,
        remark::varchar as remark
    ),
    facts.* exclude (source) replace (
        coalesce(records, 0) as records,
        coalesce(post_items, 0) as post_items,
        coalesce(follow_items, 0) as follow_items,
        coalesce(accounts, 0) as accounts,
        coalesce(notices, 0) as notices,
        coalesce(dates_only, 0) as dates_only,
        coalesce(long_ids, 0) as long_ids
    )
from parsed_sources
left join facts on parsed_sources.source = facts.source
order by parsed_sources.path
