{#- A column of the table `t` is one of some values, in any letter case whatever its collation. -#}
{% from "parts.sql" import among, holder %}
{% if column.seekable %}
t.{{ column.name }} IN {{ among(column, values) }}
{%- else %}
{{ holder("t." ~ column.name) }} IN ({{ values | join(", ") }})
{%- endif %}
