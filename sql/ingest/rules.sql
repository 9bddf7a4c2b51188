-- The rules for JSON, ids, times and hashtags, as macros that every format shares.

-- JSON ------------------------------------------------------------------------------------------

-- Half an emoji is legal to most writers and not to DuckDB, so it becomes U+FFFD. Escaped
-- backslashes and whole pairs are matched too, to be stepped over.
create macro mended(record) as replace(
    regexp_replace(
        regexp_replace(
            ltrim(record, chr(65279)),
            '(?i)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|(\\ud[89a-f][0-9a-f]{2})',
            '\1' || chr(1) || '\2' || chr(1),
            'g'
        ),
        '\x01\\u....\x01', '\\ufffd', 'g'
    ),
    chr(1) || chr(1), ''
);

-- A failed parse is slow, and a stream has many blank lines.
create macro is_bracketed(record) as
starts_with(record, '{') or regexp_matches(record, '^[\s\x{FEFF}]*[\[{]');

-- The declared fields of a record, or null if it is not JSON.
create macro parsed(record, structure) as case
    when is_bracketed(record)
        then coalesce(
            try(json_transform(record, structure)), try(json_transform(mended(record), structure))
        )
end;

-- A page has an array of records, and a stream's message a single one.
create macro as_list(part) as case
    when starts_with(part, '[') then part::json[]
    when starts_with(part, '{') then [part]
end;

-- Ids -------------------------------------------------------------------------------------------

-- A cell, or null if it is blank or holds what R, pandas, SQL or a spreadsheet write for nothing.
create macro filled(cell) as case
    when cell is null or cell = '' then null
    when not regexp_matches(cell, '^[^\w@]|^[Nn]') and ascii(cell[-1]) between 33 and 126 then cell
    when
        not regexp_full_match(
            trim(cell), '\s*|NA|#?N/A|n/a|nan|NaN|<NA>|None|NULL|null|#[A-Z/0]+[!?]|\\N'
        )
        then regexp_replace(trim(cell), '^\s+|\s+$', '', 'g')
end;

-- Spreadsheets guard long numbers as '123 or ="123", and pandas writes 123.0 beside empty cells.
create macro exact_id(cell, is_plain) as case
    when is_plain or cell is null then nullif(cell, '')
    else regexp_replace(filled(cell), '^(?:''(\d+)|="(\d+)"|(\d{1,15})\.0+)$', '\1\2\3')
end;

create macro if_rounded(id) as case
    when regexp_full_match(id, getvariable('rounded_id')) then id
end;

-- A list, an object, or a number with separators, where one id should be.
create macro is_malformed(id) as regexp_matches(id, '^[\[{]|^\d+([ ,.;|]+\d+)+$|[\n\t]');

create macro content_id(author_id, posted_at, body, tags) as
'row-'
|| md5(to_json([author_id, epoch_us(posted_at)::varchar, body, list_sort(tags)::varchar]))[:24];

-- Handles are alike whatever their case. A number is always an id, though a handle can be one.
create macro handle_key(account) as case
    when not regexp_full_match(account, '\d+|did:.*') then lower(ltrim(account, '@'))
end;

-- Times -----------------------------------------------------------------------------------------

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

-- Hashtags --------------------------------------------------------------------------------------

-- Twitter escapes three characters, and only other entities are worth a call to Python.
create macro unescaped(body) as case
    when not contains(body, '&') then body
    when regexp_matches(regexp_replace(body, '&(amp|lt|gt);', '', 'g'), '&#?\w+;')
        then without_entities(body)
    else replace(replace(replace(body, '&lt;', '<'), '&gt;', '>'), '&amp;', '&')
end;

create macro tags_in(body) as case
    when contains(body, '#') or contains(body, '＃')
        then regexp_extract_all(
            body, '(?:^|[^\pL\p{Nd}_&])[#＃]([\pM\p{Nd}_]*\pL[\pL\pM\p{Nd}_]*)', 1
        )
    else []
end;

-- A repost's text is cut at a fixed length, and a tag just before the ellipsis may be a stump.
create macro without_stumps(body) as
regexp_replace(body, '[#＃][\pL\pM\p{Nd}_]+…', '…', 'g');

create macro uncut_tags(entities, body) as case
    when body is null or not contains(body, '…') then coalesce(entities, tags_in(body))
    when entities is null then tags_in(without_stumps(body))
    when len([tag for tag in entities if contains(body, tag || '…')]) = 0 then entities
    -- A tag that was cut may also stand whole further up.
    else list_filter(
        entities,
        lambda tag: len(string_split(body, tag || '…')) - 1
        < len([other for other in entities if other = tag])
    )
end;

-- A cell of hashtags: a JSON list, a list of entities as Python or R prints it, or plain words.
create macro listed_tags(cell) as case
    when contains(cell, '{')
        then regexp_extract_all(
            coalesce(try(json(cell)::varchar), cell), '(?:text|tag|name)["'']: ?u?["'']([^"'']+)', 1
        )
    when cell = 'character(0)' then []
    else coalesce(
        case when starts_with(cell, '["') then parsed(cell, '["varchar"]') end,
        regexp_extract_all(regexp_replace(cell, '^c\(', ''), '[^\s\pZ,;|#＃"''()\[\]]+')
    )
end;

-- Greek has another small sigma at the end of a word, which DuckDB's `lower` does not know.
create macro tag_key(tag) as case
    when strlen(tag) = length(tag) then lower(ltrim(tag, '#'))
    else nfc_normalize(lower(regexp_replace(
        nfc_normalize(ltrim(tag, '#＃')),
        '([\p{Lu}\p{Ll}]\pM*)Σ($|[^\pL\pM])', '\1ς\2', 'g'
    )))
end;

-- Bluesky ---------------------------------------------------------------------------------------

create macro did_of(uri) as split_part(uri, '/', 3);

-- A post has tags in its text, marked by facets, and may have others beside it.
create macro bluesky_tags(post) as case
    when post.facets is not null or post.tags is not null
        then list_concat(
            [feature.tag for feature in flatten([facet.features for facet in post.facets])],
            post.tags
        )
end;

-- Twitter ---------------------------------------------------------------------------------------

create macro credited_in(body) as case
    when starts_with(body, 'RT @') then nullif(regexp_extract(body, '^RT @([\w.]+):', 1), '')
end;

create macro v1_text(tweet) as
coalesce(tweet.extended_tweet.full_text, tweet.full_text, tweet.text);

create macro v1_tags(tweet) as list_transform(
    case
        when tweet.extended_tweet is null then tweet.entities.hashtags
        else tweet.extended_tweet.entities.hashtags
    end,
    lambda hashtag: hashtag.text
);

-- v2 leaves `hashtags` out of entities that have none.
create macro entity_tags(entities) as case
    when entities is not null then coalesce([hashtag.tag for hashtag in entities.hashtags], [])
end;

create macro v2_tags(tweet) as entity_tags(
    case when tweet.note_tweet.text is null then tweet.entities else tweet.note_tweet.entities end
);

-- A structure in which POST stands for the fields of a post, and of a user.
create macro v2_shape(outline) as replace(outline, 'POST', '{
    "id": "varchar", "author_id": "varchar", "created_at": "varchar",
    "username": "varchar", "author": {"username": "varchar"},
    "text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]},
    "note_tweet": {"text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]}},
    "referenced_tweets": [{
        "type": "varchar", "id": "varchar", "author_id": "varchar",
        "author": {"username": "varchar"},
        "text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]},
        "note_tweet": {"text": "varchar", "entities": {"hashtags": [{"tag": "varchar"}]}}
    }]
}');

create macro v2_single(record) as coalesce(
    case when contains(record, '"data"') then parsed(record, v2_shape('{"data": POST}')).data end,
    parsed(record, v2_shape('POST'))
);

create macro links_in(body) as regexp_extract_all(body, 'https?://[^\s<>"]*[\w/=]');
