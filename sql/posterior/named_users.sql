-- The user whose id is $name, or failing that, those whose handle it is.
select
    user_id,
    handle
from users
where user_id = $name or lower(handle) = lower(ltrim($name, '@'))
qualify rank() over (order by user_id = $name desc) = 1
order by user_id
