-- Files whose name was taken for their owner's handle, though no such user is in the input.
select
    path,
    owner_id
from sources
where
    owner_from_name
    and handle_key(owner_id) is not null
    and handle_key(owner_id) not in (select handle_key from handle_owners)
order by path
