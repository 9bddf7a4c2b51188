-- No row: with pseudonyms, a cascade shows nobody by name.
select
    null::varchar as user_id,
    null::varchar as handle
where false
