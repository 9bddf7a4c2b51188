-- One row per copy of a follow, with its ends as the file has them.
-- Being among someone's followers does not make an ego: that user's other follows are unknown.
with listed as (
    select
        sources.place,
        items.item,
        items.follower_id,
        items.followee_id,
        in_order(sources.month_first, items.month_first_at, items.posted_at) as followed_at,
        coalesce(
            unfollows.ended_at,
            in_order(sources.month_first, items.month_first_ended_at, items.ended_at)
        ) as unfollowed_at,
        items.author_id as account_id,
        coalesce(items.owner_id, sources.owner_id) as owner,
        coalesce(items.lists_followers, sources.lists_followers) as inward
    from cached_items as items
    inner join sources on items.source = sources.source
    left join unfollows on items.post_id = unfollows.post_id
    where items.item in ('follow', 'account') and sources.gives_follows
)

select
    place,
    item = 'account' as is_listed,
    coalesce(follower_id, if(inward, account_id, owner)) as follower_id,
    coalesce(followee_id, if(inward, owner, account_id)) as followee_id,
    followed_at,
    unfollowed_at,
    item = 'follow' or not inward as by_ego
from listed
where item = 'follow' or owner is not null
