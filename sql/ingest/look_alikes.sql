-- Events, and rows with no id and a mere date, that equal an earlier row of their file. They may
-- well be other posts, so each is numbered.
select
    place,
    position,
    row_number() over (
        partition by place, content_id(author_id, posted_at, text, tags) order by position
    ) as occurrence
from written_posts
where post_id is null and (date_only or is_event)
qualify occurrence > 1
