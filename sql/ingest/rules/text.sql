-- Macros that restore a post's text to what its author typed.

-- Twitter escapes three characters, and only other entities are worth a call to Python.
create macro unescaped(body) as case
    when not contains(body, '&') then body
    when regexp_matches(regexp_replace(body, '&(amp|lt|gt);', '', 'g'), '&#?\w+;')
        then without_entities(body)
    else replace(replace(replace(body, '&lt;', '<'), '&gt;', '>'), '&amp;', '&')
end;

create macro without_html(body) as
regexp_replace(regexp_replace(body, '<br ?/?>|</p>\s*<p>', chr(10), 'g'), '<[^>]*>', '', 'g');

-- Text in a table, which may be HTML or have been garbled on its way there. The pattern finds
-- Python's b'…', escapes such as \u00fc and <U+00FC>, and UTF-8 that was read as Windows-1252.
create macro restored(body) as case
    when starts_with(body, '<p>') then without_html(body)
    -- Most text is plain ASCII, and these looks at it take an eighth of the pattern's time.
    when
        strlen(body) = length(body)
        and not (starts_with(body, 'b') or contains(body, '\') or contains(body, '<'))
        then body
    when
        regexp_matches(
            body, '^b[''"]|\\u[0-9a-fA-F]{4}|\\n#|<U\+|[ÃÂÐÑØÙ][\x{80}-\x{BF}Ÿœ–€‚ƒ„]|â€|ðŸ'
        )
        then ungarbled(body)
    else body
end;
