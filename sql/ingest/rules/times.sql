-- Macros that turn a time, however it is written, into an instant.

-- Times without a zone are in the session's. Abbreviations such as IST name several, and fail.
create macro written_instant(written) as case
    when regexp_full_match(
        written, '\d{4}-\d\d?-\d\d?([T ]\d\d?:\d\d(:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?| UTC)?)?)?'
    ) then try_cast(written as timestamptz)
    else coalesce(
        try_strptime(written, '%a %b %d %H:%M:%S %z %Y'),
        try_strptime(
            regexp_replace(written, ' ?(Z|UTC|GMT)$', '+00'),
            [
                '%Y-%m-%dT%H:%M%z', '%Y-%m-%d %H:%M%z', '%Y-%m-%d %H:%M %z',
                '%Y-%m-%d %H:%M:%S%z', '%Y-%m-%d %H:%M:%S %z', '%Y-%m-%d %H:%M:%S.%f %z',
                '%a, %d %b %Y %H:%M:%S%z', '%a, %d %b %Y %H:%M:%S %z', '%Y%m%dT%H%M%S%z'
            ]
        ),
        try_strptime(
            replace(replace(written, ',', ''), '/', '-'),
            [
                '%Y-%m-%d %H:%M:%S', '%Y-%m-%d %H:%M', '%Y-%m-%d',
                '%Y-%m-%d %I:%M:%S %p', '%Y-%m-%d %I:%M %p', '%Y%m%dT%H%M%S',
                '%d %b %Y %H:%M:%S', '%d %b %Y %H:%M', '%d %b %Y', '%d-%b-%y', '%d-%b-%Y',
                '%d %B %Y %H:%M:%S', '%d %B %Y %H:%M', '%d %B %Y', '%d-%b-%Y %H:%M:%S',
                '%d-%b-%Y %H:%M', '%d-%b-%Y %I:%M%p', '%d-%b-%Y %I:%M %p',
                '%b %d %Y %H:%M:%S', '%b %d %Y %I:%M %p', '%b %d %Y',
                '%B %d %Y %H:%M:%S', '%B %d %Y %I:%M %p', '%B %d %Y'
            ]
        )::timestamptz
    )
end;

-- The number of digits tells seconds from milliseconds, for any time from 2001 to 2286.
create macro counted_instant(digits) as case length(split_part(digits, '.', 1))
    when 8 then try_strptime(digits, '%Y%m%d')::timestamptz
    when 9 then to_timestamp(digits::double)
    when 10 then to_timestamp(digits::double)
    when 13 then make_timestamptz(digits[:13]::bigint * 1000)
    when 14 then try_strptime(digits, '%Y%m%d%H%M%S')::timestamptz
    when 16 then make_timestamptz(digits[:16]::bigint)
    when 19 then make_timestamptz(digits[:16]::bigint)
end;

create macro is_year_last(written) as
regexp_matches(written, '^\d\d?([./-]\d\d?[./-]\d{4}|[./]\d\d?[./]\d\d)\b');

-- A date such as 01/02/2024, with its first two numbers put in the `day_and_month` order.
create macro year_last_instant(written, month_and_day) as written_instant(
    regexp_replace(
        written, '^(\d\d?).(\d\d?).(?:20)?(\d\d)\b,?', '20\3-' || month_and_day
    )
);

create macro instant(written) as case
    -- The forms of Twitter, APIs and Parquet come first, which spares them the patterns below.
    when strlen(written) = 30 and contains(written, ' +0000 ')
        then try_strptime(written, '%a %b %d %H:%M:%S %z %Y')
    when written like '____-__-_____:__:__.___Z' or written like '____-__-__ __:__:__.______Z'
        then try_cast(written as timestamptz)
    when regexp_full_match(written, '\d+(\.\d+)?') then counted_instant(written)
    when is_year_last(written) then year_last_instant(written, '\2-\1')
    else written_instant(written)
end;

-- The reading of a date that agrees with the order of day and month in its file.
create macro in_order(is_month_first, month_first_at, usual_at) as
case when is_month_first then coalesce(month_first_at, usual_at) else usual_at end;

create macro is_plausible(instant) as
coalesce(epoch_ms(instant) between 0 and epoch_ms(timestamp '2200-01-01'), false);

create macro day_start(instant, zone) as
timezone(zone, date_trunc('day', timezone(zone, instant)));

-- A time that was read in the session's zone, moved to the zone that a column gives for it.
create macro in_zone(instant, zone) as case
    when zone is null then instant
    when regexp_full_match(zone, '[+-]\d\d:?\d\d')
        then try_cast(instant::timestamp::varchar || zone as timestamptz)
    else try(timezone(zone, instant::timestamp))
end;

-- A date such as 01/02/2024. Nobody writes the month first with dots.
create macro has_either_order(written) as regexp_matches(written, '^\d\d?[/-]\d\d?[/-]');

-- A time that a server wrote: ISO 8601, or microseconds since 1970.
create macro machine_instant(written) as case
    when contains(written, '-') then try_cast(written as timestamptz)
    else try(make_timestamptz(written::bigint))
end;

-- A date, with the time of day from another column if the table has one.
create macro with_time_of_day(day, time_of_day) as case
    when filled(time_of_day) is null then day
    else regexp_replace(day, '[T ]00:00:00$', '') || ' ' || trim(time_of_day)
end;
