-- One row per topic in $topics, numbered from 0 as they are listed.
select
    unnest(cast($topics as varchar[])) as topic,
    cast(unnest(range(len($topics))) as integer) as topic_number
