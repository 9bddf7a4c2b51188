-- Macros for the versions of Twitter's API.

create macro credited_in(body) as case
    when starts_with(body, 'RT @') then nullif(regexp_extract(body, '^RT @([\w.]+):', 1), '')
end;

create macro v1_text(tweet) as
coalesce(tweet.extended_tweet.full_text, tweet.full_text, tweet.text);

create macro v1_tags(tweet) as list_transform(
    case
        when tweet.extended_tweet is null then tweet.entities.hashtags
        else tweet.extended_tweet.entities.hashtags
    end,
    lambda hashtag: hashtag.text
);

-- v2 leaves `hashtags` out of entities that have none.
create macro entity_tags(entities) as case
    when entities is not null then coalesce([hashtag.tag for hashtag in entities.hashtags], [])
end;

create macro v2_tags(tweet) as entity_tags(
    case when tweet.note_tweet.text is null then tweet.entities else tweet.note_tweet.entities end
);

-- A structure in which POST stands for the fields of a post, and of a user.
create macro v2_shape(outline) as replace(replace(outline, 'POST', '{
    "id": "varchar", "author_id": "varchar", "created_at": "varchar",
    "edit_history_tweet_ids": ["varchar"],
    "username": "varchar", "author": {"username": "varchar"},
    "text": "varchar", "entities": ENTITIES,
    "note_tweet": {"text": "varchar", "entities": ENTITIES},
    "referenced_tweets": [{
        "type": "varchar", "id": "varchar", "author_id": "varchar",
        "author": {"username": "varchar"},
        "text": "varchar", "entities": ENTITIES,
        "note_tweet": {"text": "varchar", "entities": ENTITIES}
    }]
}'), 'ENTITIES', '{"hashtags": [{"tag": "varchar"}], "'
-- JSON's keys mind their case and SQL's names do not, so `URLS` is a field that costs nothing.
|| case when getvariable('reads_links') then 'urls' else 'URLS' end
|| '": [{"expanded_url": "varchar", "media_key": "varchar"}]}');

create macro v2_single(record) as coalesce(
    case when contains(record, '"data"') then parsed(record, v2_shape('{"data": POST}')).data end,
    parsed(record, v2_shape('POST'))
);

create macro v2_links(tweet) as case
    when getvariable('reads_links') and tweet.entities is not null
        then [
            link.expanded_url
            for link in list_concat(tweet.entities.urls, tweet.note_tweet.entities.urls)
            if link.media_key is null
        ]
end;

-- A post that the API has cut short ends in an ellipsis and a link to itself.
create macro if_cut_short(body) as case
    when contains(body, '… https://t.co/') and regexp_matches(body, '(?s)^.{100,}… https://\S+$')
        then
            'long posts are cut short, and lack the hashtags in the rest of their text. Collect'
            || ' them with the field note_tweet, or with tweet_mode=extended.'
end;

create macro web_post(record) as parsed(
    coalesce(parsed(record, '{"tweet": "varchar"}').tweet, record),
    replace('{
        "rest_id": "varchar", "edit_control": {"initial_tweet_id": "varchar"},
        "core": {"user_results": {"result": {
            "rest_id": "varchar",
            "core": {"screen_name": "varchar"}, "legacy": {"screen_name": "varchar"}
        }}},
        "note_tweet": {
            "note_tweet_results": {"result": {"text": "varchar", "entity_set": ENTITIES}}
        },
        "legacy": {
            "id_str": "varchar", "user_id_str": "varchar", "created_at": "varchar",
            "full_text": "varchar", "entities": ENTITIES,
            "in_reply_to_status_id_str": "varchar", "quoted_status_id_str": "varchar",
            "retweeted_status_result": {"result": "varchar"}
        }
    }', 'ENTITIES', '{"hashtags": [{"text": "varchar"}], "urls": [{"expanded_url": "varchar"}]}')
);
