-- One row per entry of a named topic, thing that it matches, and post that has that thing.
with

domains as (
    select distinct domain from post_links
),

-- A domain takes in its subdomains, and a pattern with a dot in it is tried on domains too.
named_domains as (
    select
        topic_entries.topic,
        topic_entries.entry,
        domains.domain
    from domains
    inner join topic_entries
        on
            domains.domain like topic_entries.sought escape '\'
            or ends_with(domains.domain, '.' || topic_entries.entry)
    where topic_entries.kind in ('domain', 'pattern') and contains(topic_entries.entry, '.')
)

select
    named_tags.topic,
    named_tags.entry,
    named_tags.tag as matched,
    post_tags.post_id
from post_tags
inner join named_tags on post_tags.tag = named_tags.tag

union

select
    named_domains.topic,
    named_domains.entry,
    named_domains.domain as matched,
    post_links.post_id
from post_links
inner join named_domains on post_links.domain = named_domains.domain

union

select
    topic_entries.topic,
    topic_entries.entry,
    post_links.url as matched,
    post_links.post_id
from post_links
inner join topic_entries on post_links.url = topic_entries.sought
where topic_entries.kind = 'link'

union

select
    topic_entries.topic,
    topic_entries.entry,
    topic_entries.entry as matched,
    phrase_posts.post_id
from phrase_posts
inner join topic_entries on phrase_posts.entry = topic_entries.entry
