-- The first file with too many rejected records, and the first of those for its commonest reason.
-- A small file may have as many as one of 100 records, if most of it loads. An unfinished last line
-- does not count: its collector may still be writing.
with reasons as (
    select
        path,
        reason,
        min(line) as line,
        count(*) as n,
        sum(count(*)) over (partition by path) as rejected
    from rejected_records
    where reason <> 'the last line is not finished'
    group by path, reason
)

select
    reasons.path,
    reasons.line,
    reasons.reason,
    reasons.rejected::bigint as rejected,
    input_files.records - input_files.notices as records
from reasons
inner join input_files on reasons.path = input_files.path
where
    reasons.rejected > $share * greatest(input_files.records - input_files.notices, 100)
    or reasons.rejected > greatest($share, 0.5) * (input_files.records - input_files.notices)
order by reasons.path asc, reasons.n desc, reasons.line asc
limit 1
