-- The totals, if the files' kept posts and follows are not those in the tables.
select
    sum(posts) as posts_counted,
    sum(follows) as follows_counted
from input_files
having
    sum(posts) <> (select count(*) from posts)
    or sum(follows) <> (select count(*) from follows)
