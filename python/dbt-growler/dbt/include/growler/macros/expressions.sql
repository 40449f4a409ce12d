{# dbt's portable expressions, where its default does not fit DuckDB's SQL. #}

{% macro growler__current_timestamp() -%} now() {%- endmacro %}

{% macro growler__snapshot_get_time() -%} (now() at time zone 'UTC') {%- endmacro %}

{% macro growler__snapshot_string_as_time(timestamp) -%} {{ growler__literal(timestamp) }}::timestamp {%- endmacro %}

{# A bare FLOAT has only four bytes. #}
{% macro growler__type_float() -%} double {%- endmacro %}

{% macro growler__dateadd(datepart, interval, from_date_or_timestamp) -%}
  ({{ from_date_or_timestamp }} + interval ({{ interval }}) {{ datepart }})
{%- endmacro %}

{% macro growler__datediff(first_date, second_date, datepart) -%}
  {%- if datepart == 'week' -%}
    {#- dbt counts the Sundays that lie between. -#}
    (date_diff('day', date_trunc('week', ({{ first_date }})::date + 1), date_trunc('week', ({{ second_date }})::date + 1)) // 7)
  {%- else -%}
    date_diff('{{ datepart }}', ({{ first_date }})::timestamp, ({{ second_date }})::timestamp)
  {%- endif -%}
{%- endmacro %}

{% macro growler__safe_cast(field, type) -%} try_cast({{ field }} as {{ type }}) {%- endmacro %}

{% macro growler__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  array_to_string(list({{ measure }} {{ order_by_clause or '' }})[:{{ limit_num or -1 }}], {{ delimiter_text }})
{%- endmacro %}
