-- The names in `inputs.exclude` that match no account.
select excluded.spelling
from excluded
anti join accounts_seen on excluded.user_id = accounts_seen.user_id
order by excluded.spelling
