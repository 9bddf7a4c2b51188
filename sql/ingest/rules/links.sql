-- Macros that find a post's links. Records are searched for them only if the study uses links.

-- A link that was cut short keeps its `…`, by which it is later left out.
create macro links_in(body) as regexp_extract_all(
    body, 'https?://[^\s<>"“”‘’…]*[\w/=](?:[[:punct:]]*…)?'
);

-- The links under a path such as `$.entities.urls[*].expanded_url`, or null if there are none.
create macro links_at(record, path) as case
    when getvariable('reads_links') then nullif(try(json_extract_string(record, path)), [])
end;

-- A cell of links: Twitter's entities as JSON or as Python prints them, or a list of addresses.
create macro listed_links(cell) as case
    when contains(cell, 'expanded_url')
        then regexp_extract_all(cell, 'expanded_url["'']: ?u?["'']([^"'']+)', 1)
    else nullif(regexp_extract_all(cell, 'https?://[^\s|"'']*[\w/=]'), [])
end;

-- Mastodon's HTML links to hashtags and profiles too, and gives those links a class.
create macro links_in_html(body) as case
    when getvariable('reads_links')
        then [
            replace(regexp_extract(anchor, 'href="([^"]+)"', 1), '&amp;', '&')
            for anchor in regexp_extract_all(body, '<a [^>]*>')
            if not regexp_matches(anchor, 'class="[^"]*(mention|hashtag)|rel="tag"')
        ]
end;
