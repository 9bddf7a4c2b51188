-- A table of follows. Blank lines, comments and edges of other kinds are notices. An undirected
-- edge gives a follow each way.
with kinds as (
    select
        *,
        regexp_matches(relation, '(?i)mention|repl|tweet|repost|quote|like|block') as is_other,
        regexp_matches(relation, '(?i)undirected|mutual') as is_mutual
    from records
),

directed as (
    select
        *,
        unnest(case when is_mutual then [false, true] else [false] end) as is_reversed
    from kinds
)

select
    source,
    line,
    fault,
    case
        when is_other then 'notice'
        when
            regexp_matches(concat(follower_id, followee_id), '^( *$|[%#])')
            and (trim(concat(follower_id, followee_id)) = '' or filled(follower_id) is not null)
            then 'notice'
        else 'follow'
    end as item,
    case
        when is_other then 'edges that are mentions, replies and the like are left out.'
        when is_mutual then 'an undirected edge is read as a follow each way.'
    end as remark,
    if(is_reversed, followee_id, follower_id) as follower_id,
    if(is_reversed, follower_id, followee_id) as followee_id,
    filled(followed_at) as posted_at,
    filled(unfollowed_at) as unfollowed_at
from directed
