{#- Hands a batch of rows to the guarded delete: the procedure if it is installed, or else its body. -#}
{% from "parts.sql" import refuse_if_installed, settings, target_columns %}
{{ settings(lock_timeout=2000) }}
{% if installed %}
DECLARE @targets {{ installed }}.targets;
DECLARE @witnesses {{ installed }}.witnesses;
{% else %}
{{ refuse_if_installed(schema_name) }}
DECLARE @targets TABLE ({{ target_columns() }});
{% endif %}
DECLARE @not_after datetime2 = {{ not_after }};

INSERT INTO @targets (n, lock_key, lock_login, since, expires{{ ", id, keep_id, whole_row, verdict, evidence" if installed }}) VALUES
{% for row in targets %}
  ({{ loop.index }}, {{ row | join(", ") }}){{ ";" if loop.last else "," }}
{% endfor %}

{% if installed %}
EXEC {{ installed }}.release_locks @targets, @witnesses, {{ ground }}, {{ reason }}, {{ account }}, @not_after, {{ mapping }};
{% else %}
{% include "release_body.sql" %}
{% endif %}
