-- No row. It stands in for `user_attributes` in a study that was made before there was one.
select
    null::varchar as attribute,
    null::varchar as value
where false
