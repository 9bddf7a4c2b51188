-- The last few of an adopter's own posts and of their stimuli, in order, up to the adoption.
with

adoption as (
    select
        post_id,
        adopted_at
    from adoptions
    where topic = $topic and user_id = $user_id
),

seen as (
    select
        post_id,
        followee_id,
        posted_at
    from stimuli
    where topic = $topic and user_id = $user_id
),

shown as (
    (
        select
            posts.post_id,
            'own, untagged' as what
        from posts, adoption
        where posts.author_id = $user_id and posts.posted_at < adoption.adopted_at
        order by posts.posted_at desc, posts.post_id desc
        limit $own_posts
    )
    union all
    (
        select
            post_id,
            'stimulus' as what
        from seen
        order by posted_at desc, post_id desc
        limit $stimuli
    )
    union all
    select
        post_id,
        'adoption' as what
    from adoption
)

select
    strftime(posts.posted_at, '%Y-%m-%d %H:%M:%S') as posted_at,
    shown.what,
    coalesce('@' || users.handle, posts.author_id) as author,
    (
        select count(*) from seen
        where seen.posted_at < posts.posted_at
    ) as stimuli_before,
    (
        select count(distinct seen.followee_id) from seen
        where seen.posted_at < posts.posted_at
    ) as infected_before,
    left(posts.text, 60) as text
from shown
inner join posts on shown.post_id = posts.post_id
left join users on posts.author_id = users.user_id
order by posts.posted_at asc, shown.what = 'stimulus' asc, posts.post_id asc
