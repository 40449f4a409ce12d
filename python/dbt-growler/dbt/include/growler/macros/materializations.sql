{#
  Each model is one transaction, with its hooks. A table or a view is replaced in place, and so keeps its history, and
  readers never miss it.
#}

{% macro growler__materialize(kind) %}
  {% set target = this.incorporate(type=kind) %}
  {% set existing = load_cached_relation(this) %}
  {% if kind == 'view' and growler__layout() | trim %}
    {% do exceptions.raise_compiler_error('A view has no partition_by, sorted_by or properties') %}
  {% endif %}
  {{ run_hooks(pre_hooks, inside_transaction=false) }}
  {{ run_hooks(pre_hooks, inside_transaction=true) }}
  {% if existing is not none and existing.type != kind %}
    {% call statement('drop_other_kind') %}{{ get_drop_sql(existing) }}{% endcall %}
    {% do adapter.cache_dropped(existing) %}
    {% set existing = none %}
  {% endif %}
  {% set build = caller(target, existing) %}
  {% call statement('main') %}{{ build }}{% endcall %}
  {% if config.get('incremental_strategy') == 'insert_overwrite' %}{% do run_query('reset overwrite_mode') %}{% endif %}
  {% do apply_grants(target, config.get('grants'), should_revoke=false) %}
  {% do persist_docs(target, model) %}
  {{ run_hooks(post_hooks, inside_transaction=true) }}
  {% do adapter.commit() %}
  {{ run_hooks(post_hooks, inside_transaction=false) }}
{% endmacro %}

{% materialization table, adapter='growler' %}
  {% call(target, existing) growler__materialize('table') %}{{ get_create_table_as_sql(false, target, sql) }}{% endcall %}
  {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{% materialization view, adapter='growler' %}
  {% call(target, existing) growler__materialize('view') %}{{ get_create_view_as_sql(target, sql) }}{% endcall %}
  {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}

{# A property remembers the definition from which the view was made. While that holds, the view is only refreshed. #}
{% materialization materialized_view, adapter='growler' %}
  {% call(target, existing) growler__materialize('materialized_view') %}
    {% set definition = local_md5(sql ~ growler__layout()) %}
    {% set is_kept = existing is not none and not should_full_refresh() %}
    {% set is_changed = is_kept and definition != growler__property(target, 'dbt.definition') %}
    {% set on_change = config.get('on_configuration_change') %}
    {% if is_changed and on_change == 'fail' %}
      {% do exceptions.raise_fail_fast_error('The definition of ' ~ target ~ ' has changed') %}
    {% elif is_changed and on_change == 'continue' %}
      {% do exceptions.warn('The definition of ' ~ target ~ ' has changed, but the old one stays') %}
    {% endif %}
    {% if is_kept and not (is_changed and on_change == 'apply') %}
      refresh materialized view {{ target }}
    {% else %}
      create or replace materialized view {{ target }} {{ growler__layout({'dbt.definition': definition}) }} as
      {{ sql }}
    {% endif %}
  {% endcall %}
  {{ return({'relations': [this.incorporate(type='materialized_view')]}) }}
{% endmaterialization %}

{% materialization incremental, adapter='growler' %}
  {% set strategy = config.get('incremental_strategy') or ('merge' if config.get('unique_key') else 'append') %}
  {% set strategy_sql = adapter.get_incremental_strategy_macro(context, strategy) %}
  {% if strategy == 'insert_overwrite' and not config.get('partition_by') %}
    {% do exceptions.raise_compiler_error('insert_overwrite replaces partitions, so it needs partition_by') %}
  {% endif %}
  {% call(target, existing) growler__materialize('table') %}
    {% if existing is none or should_full_refresh() %}
      {{ get_create_table_as_sql(false, target, sql) }}
    {% else %}
      {% if strategy == 'insert_overwrite' %}{% do growler__check_partitions(target) %}{% endif %}
      {% set staged = make_temp_relation(target) %}
      {% call statement('stage') %}{{ get_create_table_as_sql(true, staged, sql) }}{% endcall %}
      {% set on_change = incremental_validate_on_schema_change(config.get('on_schema_change'), default='ignore') %}
      {% set columns = process_schema_changes(on_change, staged, existing) or adapter.get_columns_in_relation(existing) %}
      {% if not config.get('contract').enforced %}{% do adapter.check_fits(staged, existing) %}{% endif %}
      {{ strategy_sql({
        'target_relation': target,
        'temp_relation': staged,
        'unique_key': config.get('unique_key'),
        'dest_columns': columns,
        'incremental_predicates': config.get('predicates') or config.get('incremental_predicates'),
      }) }}
    {% endif %}
  {% endcall %}
  {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{# In a table with other partitions, the overwrite would replace other rows than the model means. #}
{% macro growler__check_partitions(relation) %}
  {% if growler__property(relation, 'dbt.partition_by') != growler__terms(config.get('partition_by')) %}
    {% do exceptions.raise_compiler_error(relation ~ ' was not built with this partition_by. Run it with --full-refresh') %}
  {% endif %}
{% endmacro %}

{% macro growler__get_incremental_insert_overwrite_sql(arguments) %}
  {% set columns = get_quoted_csv(arguments['dest_columns'] | map(attribute='name')) %}
  set overwrite_mode = 'dynamic';
  insert overwrite {{ arguments['target_relation'] }} ({{ columns }}) select {{ columns }} from {{ arguments['temp_relation'] }}
{% endmacro %}
