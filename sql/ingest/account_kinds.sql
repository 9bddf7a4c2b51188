-- A row each for authors, followers and followees: how many have posts, and how they are written.
with accounts as (
    select
        'author' as side,
        user_id
    from authors
    union all
    select distinct
        'follower' as side,
        follower_id
    from follows
    union all
    select distinct
        'followee' as side,
        followee_id
    from follows
)

select
    accounts.side,
    count(authors.user_id) as authors,
    avg((handle_key(accounts.user_id) is null)::int) > 0.5 as are_ids,
    min(accounts.user_id) as example
from accounts
left join authors on accounts.user_id = authors.user_id
group by accounts.side
