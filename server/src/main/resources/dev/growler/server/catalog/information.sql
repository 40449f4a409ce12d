-- The parts of information_schema that name types, with PostgreSQL's names. The other views are the engine's own.

CREATE VIEW information_schema.columns AS
SELECT 'lake' AS table_catalog, schema_label AS table_schema, table_label AS table_name, column_label AS column_name,
    column_number::INTEGER AS ordinal_position, column_initial AS column_default,
    if(column_nullable, 'YES', 'NO') AS is_nullable, if(element_id = 0, type_title, 'ARRAY') AS data_type,
    NULL::INTEGER AS character_maximum_length, NULL::INTEGER AS character_octet_length,
    CASE WHEN type_name = 'numeric' AND column_modifier > 0 THEN facts.decimal_precision(column_modifier)
        ELSE MAP {'int2': 16, 'int4': 32, 'int8': 64, 'float4': 24, 'float8': 53}[type_name] END AS numeric_precision,
    CASE WHEN type_name = 'numeric' THEN 10 WHEN numeric_precision IS NOT NULL THEN 2 END AS numeric_precision_radix,
    CASE WHEN type_name = 'numeric' AND column_modifier > 0 THEN facts.decimal_scale(column_modifier)
        WHEN type_name IN ('int2', 'int4', 'int8') THEN 0 END AS numeric_scale,
    CASE WHEN type_name = 'date' THEN 0 WHEN type_category IN ('D', 'T') THEN 6 END AS datetime_precision,
    NULL::VARCHAR AS character_set_name, NULL::VARCHAR AS collation_name, NULL::VARCHAR AS domain_name,
    'lake' AS udt_catalog, 'pg_catalog' AS udt_schema, type_name AS udt_name,
    if(column_identity IS NULL, 'NO', 'YES') AS is_identity, column_identity AS identity_generation,
    if(column_generation IS NULL, 'NEVER', 'ALWAYS') AS is_generated, column_generation AS generation_expression,
    if(table_kind = 'TABLE', 'YES', 'NO') AS is_updatable, column_remark AS column_comment
FROM facts.columns
JOIN facts.tables ON table_id = column_table_id
JOIN facts.schemas ON schema_id = table_schema_id
JOIN facts.all_types ON type_id = column_type_id;

CREATE VIEW information_schema.character_sets AS
SELECT NULL::VARCHAR AS character_set_catalog, NULL::VARCHAR AS character_set_schema, 'UTF8' AS character_set_name,
    'UCS' AS character_repertoire, 'UTF8' AS form_of_use;

CREATE MACRO information_schema._pg_expandarray(elements) AS
unnest(list_transform(elements, lambda element, place: {'x': element, 'n': place::INTEGER}));
