-- One row per column of a current table, with what the study says of both.
select
    described.view_name as table_name,
    described.comment as table_description,
    fields.column_name,
    fields.data_type,
    fields.comment as description
from duckdb_views() as described
inner join duckdb_columns() as fields on described.view_oid = fields.table_oid
where described.database_name = 'memory' and described.schema_name = 'main'
order by described.view_name, fields.column_index
