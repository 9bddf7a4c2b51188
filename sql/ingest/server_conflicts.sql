-- A Mastodon id that stands for two accounts, or an account that has two ids. Each server numbers
-- accounts for itself, so either shows that the files come from several servers.
with accounts as (
    select distinct
        user_id,
        lower(address) as address
    from sightings
    where address is not null
)

select 'the id ' || user_id || ' is both ' || min(address) || ' and ' || max(address) as conflict
from accounts
group by user_id
having count(*) > 1
union all
select address || ' has the ids ' || min(user_id) || ' and ' || max(user_id) as conflict
from accounts
group by address
having count(*) > 1
order by conflict
limit 1
