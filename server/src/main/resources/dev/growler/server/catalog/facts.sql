-- What the server knows of the warehouse and the session. CatalogFacts gives each table its rows, as JSON.
--
-- In all these files, an oid is a UINTEGER, an int2vector is a USMALLINT[], and a "char" is a facts.letter. The columns here
-- have names that no client's query has, because a macro's argument would otherwise be taken for one of them.

CREATE TYPE facts.letter AS ENUM (
    '', ' ', 'A', 'B', 'D', 'N', 'P', 'S', 'T', 'U', 'Z',
    'a', 'b', 'c', 'd', 'e', 'f', 'i', 'm', 'n', 'p', 'r', 's', 't', 'u', 'v', 'x', ',');

CREATE TABLE facts.types AS
SELECT unnest(system.main.from_json($rows, '[{"type_id": "UINTEGER", "array_id": "UINTEGER", "type_name": "VARCHAR",
    "type_title": "VARCHAR", "type_length": "SMALLINT", "type_category": "VARCHAR"}]'), max_depth := 2);

-- Unlike a table, a macro can stand where a subquery cannot.
CREATE MACRO facts.settings() AS system.main.from_json($rows, '[{"key": "VARCHAR", "value": "VARCHAR"}]');

-- A schema's place is the one in the search path.
CREATE TABLE facts.schemas AS
SELECT unnest(system.main.from_json($rows, '[{"schema_id": "UINTEGER", "schema_label": "VARCHAR", "schema_place": "INTEGER"}]'), max_depth := 2);

CREATE TABLE facts.system_views AS
SELECT unnest(system.main.from_json($rows, '[{"view_id": "UINTEGER", "view_name": "VARCHAR"}]'), max_depth := 2);

CREATE TABLE facts.tables AS
SELECT unnest(system.main.from_json($rows, '[{"table_id": "UINTEGER", "table_schema_id": "UINTEGER", "table_label": "VARCHAR",
    "table_kind": "VARCHAR", "table_comment": "VARCHAR", "table_query": "VARCHAR"}]'), max_depth := 2);

CREATE TABLE facts.columns AS
SELECT unnest(system.main.from_json($rows, '[{"column_table_id": "UINTEGER", "column_number": "SMALLINT", "column_label": "VARCHAR",
    "column_type_id": "UINTEGER", "column_modifier": "INTEGER", "column_nullable": "BOOLEAN", "column_initial": "VARCHAR",
    "column_generation": "VARCHAR", "column_identity": "VARCHAR", "column_remark": "VARCHAR"}]'), max_depth := 2);

CREATE TABLE facts.rules AS
SELECT unnest(system.main.from_json($rows, '[{"rule_id": "UINTEGER", "rule_index_id": "UINTEGER", "rule_table_id": "UINTEGER",
    "rule_name": "VARCHAR", "rule_kind": "VARCHAR", "rule_condition": "VARCHAR", "rule_enforced": "BOOLEAN",
    "rule_columns": "VARCHAR[]", "rule_numbers": "SMALLINT[]", "parent_id": "UINTEGER", "parent_index_id": "UINTEGER",
    "parent_columns": "VARCHAR[]", "parent_numbers": "SMALLINT[]"}]'), max_depth := 2);

CREATE VIEW facts.namespaces AS
FROM facts.schemas UNION ALL VALUES (11::UINTEGER, 'pg_catalog', 0), (12::UINTEGER, 'information_schema', NULL);

-- Clients look for a key by its index, so each key stands for one.
CREATE VIEW facts.relations AS
SELECT relation_id, relation_label, relation_kind, schema_id AS relation_schema_id, schema_label AS relation_schema,
    schema_place AS relation_place,
    coalesce(schema_place = min(schema_place) OVER (PARTITION BY lower(relation_label)), false) AS relation_visible
FROM (
    SELECT table_id, table_schema_id, table_label, CASE table_kind WHEN 'TABLE' THEN 'r' WHEN 'VIEW' THEN 'v' ELSE 'm' END
    FROM facts.tables
    UNION ALL
    SELECT rule_index_id, table_schema_id, rule_name, 'i'
    FROM facts.rules JOIN facts.tables ON table_id = rule_table_id
    WHERE rule_index_id <> 0
    UNION ALL
    SELECT view_id, 11::UINTEGER, view_name, 'v' FROM facts.system_views
) AS listed(relation_id, holder_id, relation_label, relation_kind)
JOIN facts.namespaces ON schema_id = holder_id;

-- Each type, and its array.
CREATE VIEW facts.all_types AS
SELECT type_id, type_name, type_title, type_length, type_category, 0::UINTEGER AS element_id, array_id,
    type_name || if(type_id = 114 OR type_id > 1050, '_', '') AS type_prefix
FROM facts.types
UNION ALL
SELECT array_id, '_' || type_name, type_title || '[]', -1::SMALLINT, 'A', type_id, 0::UINTEGER, 'array_' FROM facts.types;

-- The functions that read and write values. Drivers tell types apart by their names.
CREATE VIEW facts.routines AS
SELECT (5000 + row_number() OVER (ORDER BY routine_label))::UINTEGER AS routine_id, routine_label
FROM (SELECT DISTINCT type_prefix || unnest(['in', 'out', 'recv', 'send']) AS routine_label FROM facts.all_types);

-- The part of a name such as s."T" that comes so far from its end, in lower case.
CREATE MACRO facts.name_part(written, place) AS lower(pg_catalog.parse_ident(written)[-place]);

CREATE MACRO facts.name_list(labels) AS
array_to_string(list_transform(labels, lambda label: pg_catalog.quote_ident(label)), ', ');
