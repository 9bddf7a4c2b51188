-- One row per post.
select
    kept.post_id,
    kept.author_id,
    -- On a day on which some posts have only a date, the others' times would invent an order.
    case
        when (select count(*) from whole_days) = 0 or kept.date_only then kept.posted_at
        when
            list_contains((select list(day) from whole_days), day_start(kept.posted_at, $time_zone))
            then day_start(kept.posted_at, $time_zone)
        else kept.posted_at
    end as posted_at,
    kept.kind,
    kept.text,
    kept.reposted_post_id,
    case
        when kept.kind = 'repost' then coalesce(
            respellings.user_id,
            kept.reposted_author_id,
            original_authors.author_id,
            handle_owners.user_id
        )
    end as reposted_author_id
from accepted_posts as kept
left join respellings on kept.reposted_author_id = respellings.spelling
left join original_authors on kept.reposted_post_id = original_authors.post_id
left join handle_owners on lower(kept.reposted_handle) = handle_owners.handle_key
where kept.fate = 'kept'
