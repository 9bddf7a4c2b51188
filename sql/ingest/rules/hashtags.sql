-- Macros that find hashtags by the rule of twitter-text, the platform's own library.

-- Letters, marks, digits, and the joiners and punctuation that some scripts use inside a word.
create macro tag_characters() as
'\pL\pM\p{Nd}_\x{200C}\x{200D}\x{A67E}\x{5BE}\x{5F3}\x{5F4}\x{FF5E}\x{301C}\x{309B}\x{309C}'
|| '\x{30A0}\x{30FB}\x{3003}\x{F0B}\x{F0C}\x{B7}';

-- DuckDB's patterns cannot look ahead, so what only looks like a hashtag is first overwritten:
-- the keycap emoji, a tag that runs into another `#` or into `://`, and the fragment of a link.
-- A t.co link ends with its code, whatever follows it.
create macro without_false_tags(body) as regexp_replace(
    regexp_replace(
        regexp_replace(
            regexp_replace(body, '[#＃]([\x{FE0F}\x{20E3}])', ' \1', 'g'),
            '(?:[#＃][' || tag_characters() || ']+)+([#＃]|://)', 'x\1', 'g'
        ),
        'https?://t\.co/[a-zA-Z0-9]+', 'x', 'g'
    ),
    '(?i:https?://[^\s/?#]+\.[^\s/?#]+'
    || '|[a-z0-9]\.(?:[a-z]{2}|com|org|net|gov|edu|info|app)(?::\d+)?)'
    || '[/?][\w!*'';:=+,.$/%#\[\]()~@|&?\-\x{C0}-\x{24F}\x{400}-\x{4FF}]*',
    'x', 'g'
);

-- Each match includes the character before the `#`. A capturing group would be three times slower.
create macro tags_in(body) as case
    when contains(body, '#') or contains(body, '＃')
        then [
            split_part(replace(found, '＃', '#'), '#', -1)
            for found in regexp_extract_all(
                case
                    when regexp_matches(body, '\S[#＃]|[#＃](?:\S*://|[\x{FE0F}\x{20E3}])')
                        then without_false_tags(body)
                    else body
                end,
                '(?:^|[\x{FE0E}\x{FE0F}]|[^&' || tag_characters() || '])[#＃]['
                || tag_characters() || ']*[\pL\pM][' || tag_characters() || ']*'
            )
        ]
    else []
end;

-- A repost's text is cut at a fixed length, and a tag just before the ellipsis may be a stump.
create macro uncut_tags(tags, body) as case
    when body is null or not contains(body, '…') then tags
    -- A tag that was cut may also stand whole further up.
    else list_filter(
        tags,
        lambda tag: len(string_split(replace(body, '＃', '#'), '#' || ltrim(tag, '#') || '…')) - 1
        < len([other for other in tags if other = tag])
    )
end;

-- The tags of a text, and those in a column beside it that are not the same ones spelled worse.
-- Some collectors cut a tag at its first accent, or strip its accents.
create macro joined_tags(from_text, listed) as case
    when listed is null then from_text
    else list_concat(from_text, [
        tag for tag in listed
        if len([
            own for own in from_text
            if starts_with(lower(strip_accents(own)), lower(strip_accents(ltrim(tag, '#'))))
        ]) = 0
    ])
end;

-- A cell of hashtags: a JSON list, a list of entities as Python or R prints it, or plain words.
create macro listed_tags(cell) as case
    when contains(cell, '{')
        then regexp_extract_all(
            coalesce(try(json(cell)::varchar), cell), '(?:text|tag|name)["'']: ?u?["'']([^"'']+)', 1
        )
    when cell = 'character(0)' then []
    when starts_with(cell, '["') and json_valid(cell) then json_transform(cell, '["varchar"]')
    -- In a list whose entries are quoted, an entry may hold spaces.
    when regexp_matches(cell, '^(\[u?|c\()["'']')
        then regexp_extract_all(cell, '["'']#?([^"'']+)["''](?:[,\s]+u?|[\])])', 1)
    else regexp_extract_all(cell, '[^\s\pZ,;|#＃"''()\[\]]+')
end;

-- Greek has another small sigma at the end of a word, which DuckDB's `lower` does not know.
create macro tag_key(tag) as case
    when strlen(tag) = length(tag) then lower(ltrim(tag, '#'))
    when contains(tag, 'Σ') then nfc_normalize(greek_lower(nfc_normalize(ltrim(tag, '#＃'))))
    else nfc_normalize(lower(nfc_normalize(ltrim(tag, '#＃'))))
end;
