-- Files whose name was taken for their owner, though no such user is in the input. A long number
-- can only be an id, while a short one may be a year or a page.
select
    path,
    owner_id
from sources
where
    owner_from_name
    and not regexp_full_match(owner_id, '\d{5,}')
    and owner_id not in (select user_id from sightings)
    and owner_id not in (select handle_key from handle_owners)
order by path
