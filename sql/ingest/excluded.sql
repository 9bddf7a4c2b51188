-- One row per account that the settings exclude.
select
    named.spelling,
    coalesce(respellings.user_id, named.spelling) as user_id
from unnest($names::varchar[]) as named (spelling)
left join respellings on named.spelling = respellings.spelling
