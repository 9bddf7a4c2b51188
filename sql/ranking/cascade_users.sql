-- One row per topic from $first to $last and user who adopted it or was reposted by an adopter.
-- `turn` numbers the rows from 0, so that every parent comes before its children.
with adopters as (
    select
        topic,
        user_id,
        nullif(reposted_author_id, user_id) as reposted_id,
        row_number() over (
            partition by topic
            order by adopted_at, is_repost, length(post_id), post_id, user_id
        ) as adoption_order
    from adoptions
    where topic between $first and $last
),

reposted as (
    select
        topic,
        reposted_id as user_id,
        count(*) as reposted_by,
        min(adoption_order) as first_reposted
    from adopters
    where reposted_id is not null
    group by topic, reposted_id
),

members as (
    select
        adopters.reposted_id,
        adopters.adoption_order,
        coalesce(adopters.topic, reposted.topic) as topic,
        coalesce(adopters.user_id, reposted.user_id) as user_id,
        coalesce(reposted.reposted_by, 0) as reposted_by,
        -- Someone who is reposted before their first post here adopted earlier, out of sight.
        coalesce(
            adopters.adoption_order < reposted.first_reposted, adopters.user_id is not null
        ) as seen_adopting
    from adopters
    full join reposted on adopters.topic = reposted.topic and adopters.user_id = reposted.user_id
)

select
    topic,
    user_id,
    reposted_id,
    reposted_by,
    adoption_order,
    seen_adopting,
    row_number() over (order by topic, seen_adopting, adoption_order, user_id) - 1 as turn
from members
