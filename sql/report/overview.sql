-- One row: what the whole study holds.
select
    count(*) as topics,
    count(*) filter (fitted) as fitted_topics,
    count(*) filter (social_low > 0.5) as mostly_contagion,
    count(*) filter (social_high < 0.5) as mostly_outside,
    count(*) filter (verdict = 'simple') as simple,
    count(*) filter (verdict = 'complex') as complex,
    count(*) filter (verdict = 'mixed') as mixed,
    count(*) filter (verdict = 'spontaneous') as spontaneous,
    count(*) filter (verdict = 'undetermined' and fitted) as undetermined,
    count(*) filter (not fitted) as unfitted,
    max(adopters) filter (
        topic not in (select listed_topics.topic from listed_topics)
    ) as largest_unlisted,
    (select strftime(min(users.first_post_at), '%-d %B %Y') from users) as first_day,
    (select strftime(max(users.last_post_at), '%-d %B %Y') from users) as last_day,
    (select coalesce(sum(input_files.rejected), 0)::bigint from input_files) as rejected
from topics
