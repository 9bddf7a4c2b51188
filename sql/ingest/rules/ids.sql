-- Macros that clean and check the ids and handles in a cell.

-- A cell, or null if it is blank or holds what R, pandas, SQL or a spreadsheet write for nothing.
create macro filled(cell) as case
    when cell is null or cell = '' then null
    when not regexp_matches(cell, '^[^\w@]|^[Nn]') and ascii(cell[-1]) between 33 and 126 then cell
    when
        not regexp_full_match(
            trim(cell), '\s*|NA|#?N/A|n/a|nan|NaN|<NA>|None|NULL|null|#[A-Z/0]+[!?]|\\N'
        )
        then regexp_replace(trim(cell), '^\s+|\s+$', '', 'g')
end;

-- Spreadsheets guard long numbers as '123 or ="123", and pandas writes 123.0 beside empty cells.
create macro exact_id(cell, is_plain) as case
    when is_plain or cell is null then nullif(cell, '')
    else regexp_replace(filled(cell), '^(?:''(\d+)|=?"(\d+)"|(\d{1,15})\.0+)$', '\1\2\3')
end;

create macro if_rounded(id) as case
    when regexp_full_match(id, getvariable('rounded_id')) then id
end;

-- A list, an object, or a number with separators, where one id should be.
create macro is_malformed(id) as regexp_matches(id, '^[\[{]|^\d+([ ,.;|]+\d+)+$|[\n\t]');

create macro content_id(author_id, posted_at, body, tags) as
'row-'
|| md5(to_json([author_id, epoch_us(posted_at)::varchar, body, list_sort(tags)::varchar]))[:24];

-- Handles are alike whatever their case. A number is always an id, though a handle can be one.
create macro handle_key(account) as case
    when not regexp_full_match(account, '\d+|did:.*') then lower(ltrim(account, '@'))
end;

-- Bluesky shows every account whose handle has lapsed as `handle.invalid`.
create macro plain_handle(handle) as nullif(
    case when starts_with(handle, '@') then substring(handle, 2) else handle end, 'handle.invalid'
);

-- A Mastodon account's full address. Its own server leaves the server's name out of `acct`.
create macro full_address(acct, url) as case
    when contains(acct, '@') then acct
    else acct || '@' || nullif(split_part(url, '/', 3), '')
end;

-- The full address of the Mastodon account that a profile's or a post's web address belongs to.
create macro address_in(url) as full_address(
    nullif(regexp_extract(url, '^https?://[^/]+/(?:users/|@)([^/]+)', 1), ''), url
);

-- The account in a Bluesky record's address.
create macro did_of(uri) as split_part(uri, '/', 3);
