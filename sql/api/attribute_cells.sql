-- One row per cell of a given table that has a column for each attribute.
unpivot (select columns(*)::varchar from given_users)
on columns(* exclude (user_id))
into name attribute value value
