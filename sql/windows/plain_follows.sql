-- The given follows, which need not say when they began or ended.
select * from given_follows  -- noqa: AM04
union all by name
select
    null::timestamptz as followed_at,
    null::timestamptz as unfollowed_at
where false
