-- One row per ego, in the order of their numbers.
select user_id
from accounts
where is_ego
order by account
