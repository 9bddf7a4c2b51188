-- Files whose name was taken for their owner, though nothing else in the input names that account.
-- A long number can only be an id, while a short one may be a year or a page.
select
    path,
    owner_id
from sources
where
    owner_from_name
    and not regexp_full_match(owner_id, '\d{5,}')
    and owner_id not in (select user_id from sightings)
    and owner_id not in (select handle_key from handle_owners)
    and owner_id not in (
        select lower(ltrim(author_id, '@')) from cached_items
        where item = 'account' and source in (select source from sources)
    )
order by path
