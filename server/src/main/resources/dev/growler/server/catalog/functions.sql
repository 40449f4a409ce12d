-- The functions of pg_catalog that DuckDB lacks, or answers otherwise. Any other goes to DuckDB's of the same name.

-- The session

CREATE MACRO pg_catalog.pg_setting(wanted) AS
map_from_entries(list_transform(facts.settings(), lambda entry: (lower(entry['key']), entry['value'])))[lower(wanted)];

CREATE MACRO pg_catalog.pg_any_setting(wanted) AS
coalesce(pg_catalog.pg_setting(wanted),
    (SELECT engine_value FROM (SELECT name AS engine_name, value AS engine_value FROM duckdb_settings())
        WHERE lower(engine_name) = lower(wanted)),
    error('There is no setting ' || wanted));

-- A query changes no setting. Drivers call this to make sure of a value.
CREATE MACRO pg_catalog.set_config(wanted, new_value, is_local) AS
if(pg_catalog.pg_setting(wanted) = new_value, new_value, error('set_config cannot change ' || wanted || ': use SET'));

CREATE MACRO pg_catalog.version() AS
'PostgreSQL ' || pg_catalog.pg_setting('server_version') || ' (Growler ' || pg_catalog.pg_setting('growler.version') || ')';

CREATE MACRO pg_catalog.current_user() AS pg_catalog.pg_setting('session_authorization');

CREATE MACRO pg_catalog.current_schemas(implicit) AS (
    SELECT list(schema_label ORDER BY schema_place) FROM facts.namespaces WHERE schema_place >= 1 - implicit::INTEGER);

CREATE MACRO pg_catalog.pg_get_userbyid(wanted) AS pg_catalog.current_user();

CREATE MACRO pg_catalog.pg_backend_pid() AS pg_catalog.pg_setting('growler.backend_pid')::INTEGER;

CREATE MACRO pg_catalog.pg_client_encoding() AS pg_catalog.pg_setting('client_encoding');

CREATE MACRO pg_catalog.pg_encoding_to_char(code) AS if(code = 6, 'UTF8', '');

CREATE MACRO pg_catalog.pg_is_in_recovery() AS false;

CREATE MACRO pg_catalog.pg_advisory_unlock_all() AS '';

CREATE MACRO facts.permits(privilege) AS
upper(privilege) IN ('SELECT', 'USAGE', 'CONNECT', 'EXECUTE', 'TEMP', 'TEMPORARY') OR pg_catalog.pg_setting('growler.may_write') = 'on';

CREATE MACRO pg_catalog.has_table_privilege(object, privilege) AS facts.permits(privilege),
    (who, object, privilege) AS facts.permits(privilege);

CREATE MACRO pg_catalog.has_any_column_privilege(object, privilege) AS facts.permits(privilege),
    (who, object, privilege) AS facts.permits(privilege);

CREATE MACRO pg_catalog.has_schema_privilege(object, privilege) AS facts.permits(privilege),
    (who, object, privilege) AS facts.permits(privilege);

CREATE MACRO pg_catalog.has_database_privilege(object, privilege) AS facts.permits(privilege),
    (who, object, privilege) AS facts.permits(privilege);

-- Names and their object ids. A cast to regclass calls regclassin, and its value shows as regclassout gives it.

CREATE MACRO pg_catalog.quote_ident(label) AS
if(regexp_full_match(label, '[a-z_][a-z0-9_]*')
        AND NOT list_contains(['all', 'and', 'any', 'array', 'as', 'asc', 'case', 'check', 'column', 'default', 'desc',
            'distinct', 'end', 'from', 'group', 'in', 'limit', 'not', 'null', 'offset', 'on', 'or', 'order', 'primary',
            'select', 'table', 'to', 'union', 'unique', 'user', 'when', 'where', 'window', 'with'], label),
    label, '"' || replace(label, '"', '""') || '"');

CREATE MACRO pg_catalog.quote_literal(content) AS '''' || replace(content::VARCHAR, '''', '''''') || '''';

CREATE MACRO pg_catalog.parse_ident(written) AS
list_transform(regexp_extract_all(written, '"(?:[^"]|"")*"|[^."]+'),
    lambda part: if(part[1] = '"', replace(part[2:-2], '""', '"'), lower(trim(part))));

CREATE MACRO pg_catalog.to_regclass(written) AS (
    SELECT min(relation_id) FROM facts.relations
    WHERE lower(relation_label) = facts.name_part(written, 1)
        AND coalesce(lower(relation_schema) = facts.name_part(written, 2), relation_visible));

CREATE MACRO pg_catalog.to_regnamespace(written) AS (
    SELECT min(schema_id) FROM facts.namespaces WHERE lower(schema_label) = facts.name_part(written, 1));

CREATE MACRO pg_catalog.to_regtype(written) AS (
    SELECT min(type_id) FROM facts.all_types
    WHERE regexp_replace(facts.name_part(written, 1), '^int\b', 'integer') IN (type_name, type_title, type_name[2:] || '[]'));

CREATE MACRO pg_catalog.to_regproc(written) AS (
    SELECT min(routine_id) FROM facts.routines WHERE routine_label = facts.name_part(written, 1));

CREATE MACRO facts.found(written, id, kind) AS
CASE WHEN written IS NULL OR regexp_full_match(written, '\d+') THEN TRY_CAST(written AS UINTEGER)
    ELSE coalesce(id, error('There is no ' || kind || ' ' || written)::UINTEGER) END;

CREATE MACRO pg_catalog.regclassin(written) AS facts.found(written, pg_catalog.to_regclass(written), 'table');

CREATE MACRO pg_catalog.regnamespacein(written) AS facts.found(written, pg_catalog.to_regnamespace(written), 'schema');

CREATE MACRO pg_catalog.regtypein(written) AS facts.found(written, pg_catalog.to_regtype(written), 'type');

CREATE MACRO pg_catalog.regprocin(written) AS facts.found(written, pg_catalog.to_regproc(written), 'function');

CREATE MACRO pg_catalog.regclassout(wanted) AS coalesce((
    SELECT if(relation_visible, '', pg_catalog.quote_ident(relation_schema) || '.') || pg_catalog.quote_ident(relation_label)
    FROM facts.relations WHERE relation_id = wanted), if(wanted = 0, '-', wanted::VARCHAR));

CREATE MACRO pg_catalog.regnamespaceout(wanted) AS (
    SELECT pg_catalog.quote_ident(schema_label) FROM facts.namespaces WHERE schema_id = wanted);

CREATE MACRO pg_catalog.regtypeout(wanted) AS if(wanted = 0, '-', pg_catalog.format_type(wanted, -1));

CREATE MACRO pg_catalog.regprocout(wanted) AS (SELECT routine_label FROM facts.routines WHERE routine_id = wanted);

CREATE MACRO pg_catalog.pg_table_is_visible(wanted) AS (SELECT relation_visible FROM facts.relations WHERE relation_id = wanted);

-- Definitions

CREATE MACRO facts.decimal_precision(modifier) AS (modifier - 4) >> 16;

CREATE MACRO facts.decimal_scale(modifier) AS (modifier - 4) & 65535;

CREATE MACRO pg_catalog.format_type(wanted, modifier) AS
replace((SELECT type_title FROM facts.all_types WHERE type_id = wanted), 'numeric',
    if(modifier >= 4, 'numeric(' || facts.decimal_precision(modifier) || ',' || facts.decimal_scale(modifier) || ')', 'numeric'));

CREATE MACRO pg_catalog.pg_get_expr(content, holder) AS content, (content, holder, pretty) AS content;

CREATE MACRO facts.view_text(wanted) AS (SELECT table_query FROM facts.tables WHERE table_id = pg_catalog.regclassin(wanted::VARCHAR));

CREATE MACRO pg_catalog.pg_get_viewdef(wanted) AS facts.view_text(wanted), (wanted, pretty) AS facts.view_text(wanted);

CREATE VIEW facts.rule_texts AS
SELECT rule_id AS text_rule_id, rule_index_id AS text_index_id, rule_columns AS text_columns,
    rule_kind || ' (' || coalesce(rule_condition, facts.name_list(rule_columns)) || ')'
        || coalesce(' REFERENCES ' || pg_catalog.regclassout(parent_id) || '(' || facts.name_list(parent_columns) || ')', '')
        || if(rule_enforced, '', ' NOT VALID') AS constraint_text,
    'CREATE UNIQUE INDEX ' || pg_catalog.quote_ident(rule_name) || ' ON ' || pg_catalog.regclassout(rule_table_id)
        || ' USING bounds (' || facts.name_list(rule_columns) || ')' AS index_text
FROM facts.rules;

CREATE MACRO facts.constraint_text(wanted) AS (SELECT constraint_text FROM facts.rule_texts WHERE text_rule_id = wanted);

CREATE MACRO pg_catalog.pg_get_constraintdef(wanted) AS facts.constraint_text(wanted),
    (wanted, pretty) AS facts.constraint_text(wanted);

CREATE MACRO facts.index_text(wanted, place) AS (
    SELECT list_prepend(index_text, list_transform(text_columns, lambda label: pg_catalog.quote_ident(label)))
    FROM facts.rule_texts WHERE text_index_id = wanted AND text_index_id <> 0)[place + 1];

CREATE MACRO pg_catalog.pg_get_indexdef(wanted) AS facts.index_text(wanted, 0),
    (wanted, place, pretty) AS facts.index_text(wanted, place);

CREATE MACRO facts.remark(wanted) AS (SELECT table_comment FROM facts.tables WHERE table_id = wanted);

CREATE MACRO pg_catalog.obj_description(wanted) AS facts.remark(wanted), (wanted, kind) AS facts.remark(wanted);

CREATE MACRO pg_catalog.col_description(wanted, place) AS (
    SELECT column_remark FROM facts.columns WHERE column_table_id = wanted AND column_number = place);

-- What Growler has none of, or does not count

CREATE MACRO pg_catalog.shobj_description(wanted, kind) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_serial_sequence(holder, label) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_partkeydef(wanted) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_ruledef(wanted) AS NULL::VARCHAR, (wanted, pretty) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_triggerdef(wanted) AS NULL::VARCHAR, (wanted, pretty) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_statisticsobjdef_columns(wanted) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_function_result(wanted) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_get_function_arguments(wanted) AS NULL::VARCHAR;

CREATE MACRO pg_catalog.pg_relation_is_publishable(wanted) AS false;

CREATE MACRO pg_catalog.pg_relation_size(wanted) AS NULL::BIGINT;

CREATE MACRO pg_catalog.pg_table_size(wanted) AS NULL::BIGINT;

CREATE MACRO pg_catalog.pg_total_relation_size(wanted) AS NULL::BIGINT;

CREATE MACRO pg_catalog.pg_partition_ancestors(wanted) AS []::UINTEGER[];

-- Arrays

CREATE MACRO pg_catalog.array_lower(elements, dimension) AS if(len(elements) > 0 AND dimension = 1, 1, NULL);

CREATE MACRO pg_catalog.array_upper(elements, dimension) AS if(len(elements) > 0 AND dimension = 1, len(elements)::INTEGER, NULL);

CREATE MACRO pg_catalog.pg_get_keywords() AS TABLE
SELECT keyword_name AS word, upper(keyword_category[1]) AS catcode, keyword_category AS catdesc FROM duckdb_keywords();
