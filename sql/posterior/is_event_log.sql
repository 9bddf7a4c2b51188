-- One row: whether any of the posts came from an event log.
select coalesce(bool_or(format = 'event log'), false) as is_event_log from input_files
