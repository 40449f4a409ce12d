-- The tables of pg_catalog that have something to tell. All objects belong to the role 10, which stands for the client's user.

CREATE VIEW pg_catalog.pg_database AS
SELECT 1::UINTEGER AS oid, 'lake' AS datname, 10::UINTEGER AS datdba, 6 AS encoding, 'c'::facts.letter AS datlocprovider,
    false AS datistemplate, true AS datallowconn, -1 AS datconnlimit, 0::UINTEGER AS dattablespace, 'C' AS datcollate,
    'C' AS datctype, NULL::VARCHAR AS daticulocale, NULL::VARCHAR AS datcollversion, NULL::VARCHAR[] AS datacl;

CREATE VIEW pg_catalog.pg_roles AS
SELECT 10::UINTEGER AS oid, pg_catalog.current_user() AS rolname, false AS rolsuper, true AS rolinherit,
    false AS rolcreaterole, false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, -1 AS rolconnlimit,
    NULL::TIMESTAMPTZ AS rolvaliduntil, false AS rolbypassrls, NULL::VARCHAR[] AS rolconfig;

CREATE VIEW pg_catalog.pg_user AS
SELECT rolname AS usename, oid AS usesysid, false AS usecreatedb, false AS usesuper, false AS userepl,
    false AS usebypassrls, rolvaliduntil AS valuntil, rolconfig AS useconfig
FROM pg_catalog.pg_roles;

CREATE VIEW pg_catalog.pg_settings AS
SELECT entry.key AS name, entry.value AS setting, NULL::VARCHAR AS unit, NULL::VARCHAR AS category,
    NULL::VARCHAR AS short_desc, 'user' AS context, 'string' AS vartype
FROM (SELECT unnest(facts.settings()) AS entry);

CREATE VIEW pg_catalog.pg_namespace AS
SELECT schema_id AS oid, schema_label AS nspname, 10::UINTEGER AS nspowner, NULL::VARCHAR[] AS nspacl FROM facts.namespaces;

CREATE VIEW pg_catalog.pg_am AS
SELECT oid::UINTEGER AS oid, amname, amtype::facts.letter AS amtype
FROM (VALUES (2, 'iceberg', 't'), (3, 'bounds', 'i')) AS methods(oid, amname, amtype);

CREATE VIEW pg_catalog.pg_class AS
SELECT relation_id AS oid, relation_label AS relname, relation_schema_id AS relnamespace, 0::UINTEGER AS reltype,
    0::UINTEGER AS reloftype, 10::UINTEGER AS relowner,
    CASE relation_kind WHEN 'v' THEN 0 WHEN 'i' THEN 3 ELSE 2 END::UINTEGER AS relam, 0::UINTEGER AS relfilenode,
    0::UINTEGER AS reltablespace, 0 AS relpages, -1::FLOAT AS reltuples, 0 AS relallvisible, 0::UINTEGER AS reltoastrelid,
    coalesce(keys > 0, false) AS relhasindex, false AS relisshared, 'p'::facts.letter AS relpersistence,
    relation_kind::facts.letter AS relkind, coalesce(width, 0)::SMALLINT AS relnatts,
    coalesce(checks, 0)::SMALLINT AS relchecks, false AS relhasrules,
    -- psql looks for foreign keys only if there are triggers, by which PostgreSQL enforces them.
    relation_id IN (SELECT unnest([rule_table_id, parent_id]) FROM facts.rules WHERE parent_id IS NOT NULL) AS relhastriggers,
    false AS relhassubclass, false AS relrowsecurity, false AS relforcerowsecurity, true AS relispopulated,
    'd'::facts.letter AS relreplident, false AS relispartition, NULL::VARCHAR[] AS relacl, NULL::VARCHAR[] AS reloptions,
    NULL::VARCHAR AS relpartbound
FROM facts.relations
LEFT JOIN (SELECT column_table_id, count(*) AS width FROM facts.columns GROUP BY ALL) ON column_table_id = relation_id
LEFT JOIN (
    SELECT rule_table_id, count_if(rule_index_id <> 0) AS keys, count_if(rule_kind = 'CHECK') AS checks
    FROM facts.rules GROUP BY ALL
) ON rule_table_id = relation_id;

CREATE VIEW pg_catalog.pg_attribute AS
SELECT holder AS attrelid, column_label AS attname, column_type_id AS atttypid, -1 AS attstattarget, type_length AS attlen,
    place::SMALLINT AS attnum, (element_id <> 0)::INTEGER AS attndims, column_modifier AS atttypmod,
    type_length IN (1, 2, 4, 8) AS attbyval, if(type_length < 0, 'x', 'p')::facts.letter AS attstorage,
    ''::facts.letter AS attcompression, NOT column_nullable AND holder = column_table_id AS attnotnull,
    coalesce(column_generation, column_initial) IS NOT NULL AS atthasdef, false AS atthasmissing,
    CASE column_identity WHEN 'ALWAYS' THEN 'a' WHEN 'BY DEFAULT' THEN 'd' ELSE '' END::facts.letter AS attidentity,
    if(column_generation IS NULL, '', 's')::facts.letter AS attgenerated, false AS attisdropped, true AS attislocal,
    0 AS attinhcount, 0::UINTEGER AS attcollation, NULL::VARCHAR[] AS attacl, NULL::VARCHAR[] AS attoptions,
    NULL::VARCHAR[] AS attfdwoptions
FROM (
    SELECT column_table_id AS holder, column_number AS place, * FROM facts.columns
    UNION ALL
    SELECT rule_index_id, list_position(rule_numbers, column_number), c.*
    FROM facts.rules JOIN facts.columns c ON column_table_id = rule_table_id
    WHERE rule_index_id <> 0 AND list_contains(rule_numbers, column_number)
)
JOIN facts.all_types ON type_id = column_type_id;

CREATE VIEW pg_catalog.pg_attrdef AS
SELECT 0::UINTEGER AS oid, column_table_id AS adrelid, column_number AS adnum,
    coalesce(column_generation, column_initial) AS adbin
FROM facts.columns
WHERE adbin IS NOT NULL;

CREATE VIEW pg_catalog.pg_constraint AS
SELECT rule_id AS oid, rule_name AS conname, table_schema_id AS connamespace, lower(rule_kind[1])::facts.letter AS contype,
    false AS condeferrable, false AS condeferred, rule_enforced AS convalidated, rule_table_id AS conrelid,
    0::UINTEGER AS contypid, coalesce(parent_index_id, rule_index_id) AS conindid, 0::UINTEGER AS conparentid,
    coalesce(parent_id, 0)::UINTEGER AS confrelid, if(parent_id IS NULL, ' ', 'a')::facts.letter AS confupdtype,
    confupdtype AS confdeltype, if(parent_id IS NULL, ' ', 's')::facts.letter AS confmatchtype, true AS conislocal,
    0 AS coninhcount, false AS connoinherit, rule_numbers AS conkey, parent_numbers AS confkey, rule_condition AS conbin
FROM facts.rules JOIN facts.tables ON table_id = rule_table_id;

CREATE VIEW pg_catalog.pg_index AS
SELECT rule_index_id AS indexrelid, rule_table_id AS indrelid, len(rule_numbers)::SMALLINT AS indnatts,
    indnatts AS indnkeyatts, true AS indisunique, false AS indnullsnotdistinct, rule_kind = 'PRIMARY KEY' AS indisprimary,
    false AS indisexclusion, true AS indimmediate, false AS indisclustered, true AS indisvalid, true AS indisready,
    true AS indislive, false AS indisreplident, rule_numbers::USMALLINT[] AS indkey,
    list_transform(rule_numbers, lambda number: 0::UINTEGER) AS indcollation, indcollation AS indclass,
    indcollation::USMALLINT[] AS indoption, NULL::VARCHAR AS indexprs, NULL::VARCHAR AS indpred
FROM facts.rules
WHERE rule_index_id <> 0;

CREATE VIEW pg_catalog.pg_description AS
SELECT holder AS objoid, view_id AS classoid, place::INTEGER AS objsubid, description
FROM (
    SELECT table_id, 0, table_comment FROM facts.tables
    UNION ALL
    SELECT column_table_id, column_number, column_remark FROM facts.columns
) AS remarks(holder, place, description), facts.system_views
WHERE view_name = 'pg_class' AND description IS NOT NULL;

CREATE VIEW pg_catalog.pg_type AS
SELECT type_id AS oid, type_name AS typname, 11::UINTEGER AS typnamespace, 10::UINTEGER AS typowner, type_length AS typlen,
    type_length IN (1, 2, 4, 8) AS typbyval, 'b'::facts.letter AS typtype, type_category::facts.letter AS typcategory,
    false AS typispreferred, true AS typisdefined, ','::facts.letter AS typdelim, 0::UINTEGER AS typrelid,
    element_id AS typelem, array_id AS typarray, ids[type_prefix || 'in'] AS typinput, ids[type_prefix || 'out'] AS typoutput,
    ids[type_prefix || 'recv'] AS typreceive, ids[type_prefix || 'send'] AS typsend,
    if(type_length < 0, 'x', 'p')::facts.letter AS typstorage, false AS typnotnull, 0::UINTEGER AS typbasetype,
    -1 AS typtypmod, 0 AS typndims, 0::UINTEGER AS typcollation, NULL::VARCHAR AS typdefaultbin, NULL::VARCHAR AS typdefault,
    NULL::VARCHAR[] AS typacl
FROM facts.all_types, (SELECT map(list(routine_label), list(routine_id)) AS ids FROM facts.routines);

CREATE VIEW pg_catalog.pg_proc AS
SELECT routine_id AS oid, routine_label AS proname, 11::UINTEGER AS pronamespace, 10::UINTEGER AS proowner,
    0::UINTEGER AS prolang, 'f'::facts.letter AS prokind, false AS prosecdef, false AS proretset,
    'i'::facts.letter AS provolatile, 0::SMALLINT AS pronargs, 0::UINTEGER AS prorettype, []::UINTEGER[] AS proargtypes,
    NULL::UINTEGER[] AS proallargtypes, NULL::VARCHAR[] AS proargmodes, NULL::VARCHAR[] AS proargnames,
    routine_label AS prosrc, NULL::VARCHAR[] AS proacl
FROM facts.routines;

CREATE VIEW pg_catalog.pg_tables AS
SELECT nspname AS schemaname, relname AS tablename, pg_catalog.current_user() AS tableowner, NULL::VARCHAR AS tablespace,
    relhasindex AS hasindexes, false AS hasrules, false AS hastriggers, false AS rowsecurity
FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
WHERE relkind = 'r';

CREATE VIEW pg_catalog.pg_views AS
SELECT schema_label AS schemaname, table_label AS viewname, pg_catalog.current_user() AS viewowner, table_query AS definition
FROM facts.tables JOIN facts.schemas ON schema_id = table_schema_id
WHERE table_kind = 'VIEW';

CREATE VIEW pg_catalog.pg_matviews AS
SELECT schema_label AS schemaname, table_label AS matviewname, pg_catalog.current_user() AS matviewowner,
    NULL::VARCHAR AS tablespace, false AS hasindexes, true AS ispopulated, table_query AS definition
FROM facts.tables JOIN facts.schemas ON schema_id = table_schema_id
WHERE table_kind = 'MATERIALIZED VIEW';

CREATE VIEW pg_catalog.pg_indexes AS
SELECT relation_schema AS schemaname, relation_label AS tablename, rule_name AS indexname, NULL::VARCHAR AS tablespace,
    pg_catalog.pg_get_indexdef(keys.rule_index_id) AS indexdef
FROM facts.rules keys JOIN facts.relations ON relation_id = rule_table_id
WHERE rule_index_id <> 0;

-- Nothing is counted here. "t$snapshots" has a table's totals.
CREATE VIEW pg_catalog.pg_stat_user_tables AS
SELECT table_id AS relid, schema_label AS schemaname, table_label AS relname, NULL::BIGINT AS n_live_tup,
    NULL::BIGINT AS n_dead_tup
FROM facts.tables JOIN facts.schemas ON schema_id = table_schema_id
WHERE table_kind <> 'VIEW';
