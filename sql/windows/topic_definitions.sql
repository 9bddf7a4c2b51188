-- One row per entry under [topics] or [categories] and thing that it matches, or one row with no
-- match. The name of a topic that has other entries need not match anything itself.
with

sizes as (
    select
        topic,
        count(*) as posts
    from topic_posts
    where exists (select 1 from category_entries)
    group by topic
),

named as (
    select
        topic,
        entry,
        matched,
        count(*) as posts
    from named_posts
    group by topic, entry, matched
),

categorised as (
    select
        category_entries.entry,
        sizes.topic,
        sizes.posts
    from sizes
    inner join category_entries on lower(sizes.topic) = lower(category_entries.sought)
    where not category_entries.is_pattern
    union all
    select
        category_entries.entry,
        sizes.topic,
        sizes.posts
    from sizes
    inner join category_entries on lower(sizes.topic) like category_entries.sought escape '\'
    where category_entries.is_pattern
)

select
    'topics' as section,
    topic_entries.topic as name,
    topic_entries.entry,
    named.matched,
    coalesce(named.posts, 0) as posts
from topic_entries
left join named on topic_entries.topic = named.topic and topic_entries.entry = named.entry
qualify
    named.matched is not null
    or topic_entries.entry <> topic_entries.topic
    or count(*) over (partition by topic_entries.topic) = 1

union all

select
    'categories' as section,
    category_entries.category as name,
    category_entries.entry,
    categorised.topic as matched,
    coalesce(categorised.posts, 0) as posts
from category_entries
left join categorised on category_entries.entry = categorised.entry
