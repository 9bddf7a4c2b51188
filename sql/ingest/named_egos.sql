-- One row per ego named in the settings.
select
    named.spelling,
    coalesce(respellings.user_id, named.spelling) as user_id
from unnest($egos::varchar[]) as named (spelling)
left join respellings on named.spelling = respellings.spelling
