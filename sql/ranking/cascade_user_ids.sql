-- The users of `cascade_users`, by turn.
select user_id
from cascade_users
order by turn
