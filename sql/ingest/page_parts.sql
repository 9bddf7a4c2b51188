-- One row per record on a page. A line that is no page, or an empty one, stands for itself.
with pages as (
    select
        source,
        line,
        json,
        case
            when is_bracketed(json)
                then
                    coalesce(
                        try(json_extract(json, getvariable('paths'))),
                        try(json_extract(mended(json), getvariable('paths')))
                    )
        end as found
    from lines
),

listed as (
    select
        source,
        line,
        json,
        found[1] as about,
        flatten([
            [
                { 'part': getvariable('parts')[place], 'json': record::varchar }
                for record in as_list(found[place + 1])
            ]
            for place in range(1, len(getvariable('parts')) + 1)
        ]) as parts
    from pages
)

select
    source,
    line,
    about,
    unnest(
        case when len(parts) > 0 then parts else [{ 'part': null, 'json': json }] end,
        recursive := true
    ) as parts
from listed
