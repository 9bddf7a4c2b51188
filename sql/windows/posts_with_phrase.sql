-- One row per post that has one phrase. DuckDB is quick only if the expression is a constant.
select distinct
    $entry as entry,
    post_id
from phrased_texts
where regexp_matches(wording, $phrase, 'i')
