-- One row per account, in the order of their numbers. An account with no post starts at $never.
select
    user_id,
    is_ego,
    coalesce(epoch_us(first_post_at), $never) as first_post_at
from accounts
order by account
