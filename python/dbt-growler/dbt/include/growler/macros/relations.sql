{# Creating, listing and describing relations. #}

{% macro growler__literal(text) -%}
  '{{ text | string | replace("'", "''") }}'
{%- endmacro %}

{% macro growler__terms(terms) -%}
  {{ terms if terms is string else terms | join(', ') }}
{%- endmacro %}

{% macro growler__layout(more_properties={}) -%}
  {%- set properties = dict(config.get('properties') or {}, **more_properties) -%}
  {%- if config.get('partition_by') %}{% do properties.update({'dbt.partition_by': growler__terms(config.get('partition_by'))}) %}{% endif -%}
  {% if config.get('partition_by') %} partitioned by ({{ growler__terms(config.get('partition_by')) }}) {% endif %}
  {% if config.get('sorted_by') %} sorted by ({{ growler__terms(config.get('sorted_by')) }}) {% endif %}
  {% if properties %} tblproperties (
    {%- for key, value in properties | dictsort -%}
      {{ growler__literal(key) }} = {{ growler__literal(value | lower if value is boolean else value) }}{{ ', ' if not loop.last }}
    {%- endfor %})
  {% endif %}
{%- endmacro %}

{% macro growler__create_table_as(temporary, relation, sql) -%}
  {{ config.get('sql_header') or '' }}
  {%- set has_contract = config.get('contract').enforced -%}
  {% if has_contract %}{{ get_assert_columns_equivalent(sql) }}{% endif %}
  {% if temporary %}
    create or replace temporary table {{ relation.include(database=false, schema=false) }} as (
  {% elif has_contract %}
    create or replace table {{ relation }} {{ get_table_columns_and_constraints() }} {{ growler__layout() }};
    insert into {{ relation }} by name (
  {% else %}
    create or replace table {{ relation }} {{ growler__layout() }} as (
  {% endif %}
    {{ sql }}
  );
{%- endmacro %}

{% macro growler__create_view_as(relation, sql) -%}
  {{ config.get('sql_header') or '' }}
  {% if config.get('contract').enforced %}{{ get_assert_columns_equivalent(sql) }}{% endif %}
  create or replace view {{ relation }} as (
    {{ sql }}
  );
{%- endmacro %}

{% macro growler__make_temp_relation(base_relation, suffix) %}
  {% do return(api.Relation.create(identifier=base_relation.identifier ~ suffix, type='table')) %}
{% endmacro %}

{# The views that read a relation stay, as dbt is about to make it again. #}
{% macro growler__get_drop_sql(relation) -%}
  drop {{ relation.type | replace('_', ' ') }} if exists {{ relation }}
{%- endmacro %}

{% macro growler__snapshot_merge_sql(target, source, insert_cols) %}
  {% do adapter.check_fits(source, target) %}
  {{ default__snapshot_merge_sql(target, source, insert_cols) }}
{% endmacro %}

{% macro growler__post_snapshot(staging_relation) %}
  {% do drop_relation(staging_relation) %}
{% endmacro %}

{% macro growler__get_columns_in_relation(relation) %}
  {% do return(adapter.get_columns_in_relation(relation)) %}
{% endmacro %}

{% macro growler__property(relation, key) %}
  {% do return((run_query('show tblproperties ' ~ relation).rows | selectattr(0, 'eq', key) | map(attribute=1) | list or [none])[0]) %}
{% endmacro %}

{% macro growler__list_schemas(database) %}
  {% do return(run_query("select schema_name from information_schema.schemata where catalog_name = 'lake'")) %}
{% endmacro %}

{% macro growler__check_schema_exists(information_schema, schema) %}
  {% do return(run_query("select count(*) from information_schema.schemata where schema_name = " ~ growler__literal(schema))) %}
{% endmacro %}

{% macro growler__list_relations_without_caching(schema_relation) %}
  {% set sql %}
    select table_catalog, table_name, table_schema, replace(lower(replace(table_type, 'BASE ', '')), ' ', '_') as kind
    from information_schema.tables
    where table_catalog = 'lake' and lower(table_schema) = lower({{ growler__literal(schema_relation.schema) }})
  {% endset %}
  {% do return(run_query(sql)) %}
{% endmacro %}

{# With the catalog's name before it, information_schema.columns has Growler's own names for types. #}
{% macro growler__get_catalog(information_schema, schemas) %}
  {% set sql %}
    select table_catalog as table_database, table_schema, table_name, table_type, table_comment as table_comment,
      column_name, ordinal_position as column_index, data_type as column_type, column_comment as column_comment,
      null::varchar as table_owner
    from lake.information_schema.tables
    join lake.information_schema.columns using (table_catalog, table_schema, table_name)
    where lower(table_schema) in (
      {%- for schema in schemas %}lower({{ growler__literal(schema) }}){{ ', ' if not loop.last }}{% endfor %})
    order by table_schema, table_name, column_index
  {% endset %}
  {% do return(run_query(sql)) %}
{% endmacro %}

{% macro growler__alter_relation_comment(relation, comment) %}
  comment on {{ 'view' if relation.is_view else 'table' }} {{ relation }} is {{ growler__literal(comment) }}
{% endmacro %}

{% macro growler__alter_column_comment(relation, column_dict) %}
  {% set existing = adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower') | list %}
  {% for name, column in column_dict.items() if name | lower in existing %}
    comment on column {{ relation }}.{{ adapter.quote(name) }} is {{ growler__literal(column.description) }};
  {% endfor %}
{% endmacro %}

{% macro growler__alter_column_type(relation, column_name, new_column_type) %}
  {% call statement('alter_column_type') %}
    alter table {{ relation }} alter column {{ adapter.quote(column_name) }} type {{ new_column_type }}
  {% endcall %}
{% endmacro %}

{% macro growler__apply_grants(relation, grant_config, should_revoke) %}
  {% if grant_config %}{% do exceptions.raise_compiler_error('Growler has no grants') %}{% endif %}
{% endmacro %}

{# A seed's file may have gained other columns or longer numbers, so its table is always defined anew. #}
{% macro growler__create_csv_table(model, agate_table) %}
  {% set types = model['config'].get('column_types', {}) %}
  {% set sql %}
    create or replace table {{ this.render() }} (
    {%- for name in agate_table.column_names %}
      {{ adapter.quote_seed_column(name | string, model['config'].get('quote_columns')) }}
      {{ types.get(name) or adapter.convert_type(agate_table, loop.index0) }}{{ ',' if not loop.last }}
    {%- endfor %}
    ) {{ growler__layout() }}
  {% endset %}
  {% call statement('_') %}{{ sql }}{% endcall %}
  {% do return(sql) %}
{% endmacro %}

{% macro growler__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% do return(create_csv_table(model, agate_table)) %}
{% endmacro %}

{% macro growler__load_csv_rows(model, agate_table) %}
  {% do return(adapter.insert_seed(this, agate_table)) %}
{% endmacro %}
