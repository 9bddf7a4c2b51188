-- The given rows of topics and posts, which need not say anything of reposts.
select * from given_topic_posts
union all by name
select
    false as is_repost,
    null as reposted_author_id
where false
