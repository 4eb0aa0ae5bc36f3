{#- A column is one of the texts in a JSON array, if `folded` in any letter case as on SQL Server.
    A column with no declared type does not turn text into a number by itself. -#}
{% if folded %}
holder_key({{ column }}) IN (SELECT holder_key(value) FROM json_each({{ values }}))
{%- else %}
({{ column }} IN (SELECT value || '' FROM json_each({{ values }}))
 OR {{ column }} IN (SELECT CAST(value AS integer) FROM json_each({{ values }}) WHERE value = CAST(CAST(value AS integer) AS text)))
{%- endif %}
