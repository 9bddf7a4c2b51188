-- The egos named in the settings who follow nobody in the input.
select spelling
from named_egos
where
    user_id not in (select follower_id from follows)
    and user_id not in (select excluded.user_id from excluded)
order by spelling
