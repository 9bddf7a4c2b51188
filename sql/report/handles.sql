-- One row per user with a handle, written with one @.
select
    user_id,
    '@' || ltrim(handle, '@') as handle
from users
where handle is not null
