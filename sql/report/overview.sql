-- One row: what the whole study holds.
select
    count(*) as topics,
    count(simple) as with_shares,
    count(*) filter (verdict = 'simple') as simple,
    count(*) filter (verdict = 'complex') as complex,
    count(*) filter (verdict = 'mixed') as mixed,
    count(*) filter (verdict = 'spontaneous') as spontaneous,
    count(*) filter (verdict = 'undetermined') as undetermined,
    (select strftime(min(users.first_post_at), '%-d %B %Y') from users) as first_day,
    (select strftime(max(users.last_post_at), '%-d %B %Y') from users) as last_day,
    (select coalesce(sum(input_files.rejected), 0)::bigint from input_files) as rejected
from topics
