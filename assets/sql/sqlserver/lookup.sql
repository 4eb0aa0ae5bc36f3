{#- A few columns of any table, as text. -#}
{% from "parts.sql" import among, settings, text, token %}
{{ settings() }}

SELECT TOP ({{ limit }})
{% for column in columns %}
  {{ token("t." ~ column.name, column) if column.form == "token" else text("t." ~ column.name, 400) }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }} AS t
{% if filter and filter.cast %}
WHERE t.{{ filter.name }} IN {{ among(filter, values) }}
{% elif filter %}
WHERE {{ text("t." ~ filter.name, 900) }} IN ({{ values | join(", ") }})
{% endif %}
{% if last_by %}
ORDER BY t.{{ last_by.name }} DESC
{% endif %};
