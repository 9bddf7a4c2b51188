-- No rows: the columns that a format's projection may fill. It leaves out those that it cannot.
select
    null::bigint as source,
    null::bigint as line,
    -- Tells apart the rows of a table that have no ids, even where they share a line.
    null::bigint as position,
    -- post, follow, account or notice; or, as context for posts, original, author or long form
    null::varchar as item,
    -- The record's text, to tell notices from faults where the fields come out empty.
    null::varchar as json,
    null::varchar as fault,
    -- What the user is to be told about records of this kind.
    null::varchar as remark,
    null::varchar as post_id,
    -- For a post that was edited, the id of its first version.
    null::varchar as first_id,
    null::varchar as author_id,
    null::varchar as handle,
    -- A Mastodon account's handle with its server.
    null::varchar as address,
    -- When a post was made, or a follow began.
    null::varchar as posted_at,
    null::varchar as time_zone,
    -- When Bluesky or a collector first saw the record. It cannot have been made later.
    null::varchar as seen_at,
    null::varchar as text,
    -- The platform's own hashtags. Null means that the text is to be read.
    null::varchar[] as tags,
    -- Hashtags that add to those of the text.
    null::varchar[] as more_hashtags,
    -- The platform's expanded links. Null means that the text is to be read.
    null::varchar[] as links,
    null::boolean as is_repost,
    -- A row of an event log, whose item is kept as it is written.
    null::boolean as is_event,
    null::boolean as is_reply,
    null::boolean as is_quote,
    null::varchar as reposted_post_id,
    null::varchar as reposted_author_id,
    null::varchar as reposted_handle,
    null::varchar as reposted_text,
    null::varchar[] as reposted_tags,
    -- The repost through which this repost's author saw the original.
    null::varchar as via_post_id,
    null::varchar as follower_id,
    null::varchar as followee_id,
    null::varchar as unfollowed_at,
    -- For an account on a list, as far as the record tells.
    null::varchar as owner_id,
    null::boolean as lists_followers,
    -- The format is known to leave these out.
    null::boolean as lacks_post_id,
    null::boolean as lacks_author
where false
