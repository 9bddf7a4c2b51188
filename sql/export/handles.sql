-- One row per user: the name under which a cascade shows them.
select
    user_id,
    handle
from users
