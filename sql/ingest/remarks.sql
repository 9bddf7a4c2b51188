-- One row per thing that was left out or assumed, with the first of the files that it concerns.
with item_remarks as (
    select distinct
        source,
        remark
    from cached_items
    where remark is not null
),

remarks as (
    select
        path,
        'some records were rejected; see the table rejected_records.' as remark
    from input_files
    where rejected > 0
    union all
    select
        sources.path,
        item_remarks.remark
    from item_remarks
    inner join sources on item_remarks.source = sources.source
    union all
    select
        path,
        unnest([
            remark,
            'read the columns ' || read_as || '.',
            case
                when skipped_because is not null then 'skipped; the table input_files says why.'
                when format = 'edge list, first follows second'
                    then 'no header says who follows whom, so it is read as "first follows second".'
                when owner_from_name and lists_followers
                    then 'read as the followers of the account in the file''s name.'
                when owner_from_name
                    then 'read as those whom the account in the file''s name follows.'
                when format = 'lists of accounts with their owners'
                    then
                        'by its name, it is read as each owner''s '
                        || if(lists_followers, 'followers.', 'followees.')
                when date_only
                    then 'dates with no time, so all posts of those days count as simultaneous.'
            end
        ]) as remark
    from sources
    where path not in (select path from unread_files)
)

select
    remark,
    min(path) as path,
    count(*) as files
from remarks
where remark is not null
group by remark
order by remark
