-- One row per account, in order: how much they posted, and how many topics they took up.
with adopted as (
    select
        user_id,
        count(*) as topics
    from adoptions
    group by user_id
)

select
    accounts.is_ego,
    accounts.posts,
    coalesce(adopted.topics, 0) as topics
from accounts
left join adopted on accounts.user_id = adopted.user_id
order by accounts.account
