-- Macros for Bluesky's records, which its feeds, its stream and its repositories all share.

-- A structure in which RECORD stands for a record's fields. The Python SDK writes `created_at`.
create macro bluesky_shape(outline) as replace(outline, 'RECORD', '{
    "createdAt": "varchar", "created_at": "varchar", "text": "varchar",
    "subject": "json", "via": {"uri": "varchar"},
    "facets": [{"features": [{"tag": "varchar", "uri": "varchar"}]}], "tags": ["varchar"],
    "reply": {"parent": {"uri": "varchar"}},
    "embed": {
        "record": "json", "external": {"uri": "varchar"}, "media": {"external": {"uri": "varchar"}}
    }
}');

create macro bluesky_features(post) as flatten([facet.features for facet in post.facets]);

-- Not every client marks the tags in a post's text with facets. Further tags may stand beside it.
create macro bluesky_tags(post) as list_concat(
    coalesce(
        nullif([mark.tag for mark in bluesky_features(post) if mark.tag is not null], []),
        tags_in(post.text)
    ),
    post.tags
);

create macro bluesky_links(post) as case
    when getvariable('reads_links')
        then nullif(list_distinct(list_concat(
            [mark.uri for mark in bluesky_features(post)],
            [post.embed.external.uri, post.embed.media.external.uri]
        )), [])
end;

-- Bluesky's first posts were made in November 2022.
create macro bluesky_opened_at() as timestamptz '2022-11-01 00:00:00Z';

-- Bluesky's own app marks a post as archived if it is dated a day before it was first seen.
create macro backdating_margin() as interval 1 day;
