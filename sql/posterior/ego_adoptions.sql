-- One row per adoption by an ego of each of $topics, which are numbered from 0 as they are listed.
with chosen as (
    select
        unnest(cast($topics as varchar[])) as topic,
        cast(unnest(range(len($topics))) as integer) as topic_number
)

select
    chosen.topic_number,
    epoch_us(adoptions.adopted_at) as adopted_at,
    accounts.account as adopter,
    adoptions.is_repost as by_repost
from adoptions
inner join chosen on adoptions.topic = chosen.topic
inner join accounts on adoptions.user_id = accounts.user_id
where accounts.is_ego
order by all
