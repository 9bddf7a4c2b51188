-- One row per record on a page. A line that is no page, or an empty one, stands for itself.
with pages as (
    select
        source,
        line,
        json,
        coalesce(
            try(json_extract(json, getvariable('paths'))),
            try(json_extract(mended(json), getvariable('paths')))
        ) as found
    from lines
),

listed as (
    select
        source,
        line,
        json,
        found[1] as about,
        flatten(list_transform(
            found[2:],
            lambda part, place: list_transform(
                case
                    when starts_with(part, '[') then part::json[]
                    when starts_with(part, '{') then [part]
                end,
                lambda record: { 'part': getvariable('parts')[place], 'json': record::varchar }
            )
        )) as parts
    from pages
)

select
    source,
    line,
    about,
    unnest(
        case when len(parts) > 0 then parts else [{ 'part': null, 'json': json }] end,
        recursive := true
    )
from listed
