-- Macros that parse a record of JSON.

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
