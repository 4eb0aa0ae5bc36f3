{#- A table's indexes and triggers, and whether it is a view, for `init` and `doctor`. -#}
{% from "parts.sql" import settings, text %}
{{ settings() }}

SELECT CAST(i.index_id AS int) AS index_id, CAST(i.is_unique AS int) AS is_unique, {{ text("c.name") }} AS column_name
FROM {{ catalogue }}.indexes AS i
JOIN {{ catalogue }}.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN {{ catalogue }}.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE i.object_id = OBJECT_ID({{ name }}) AND k.key_ordinal > 0 AND i.is_disabled = 0 AND i.has_filter = 0
ORDER BY i.index_id, k.key_ordinal;

{# A trigger counts unless it is known not to fire on a delete. #}
SELECT {{ text("t.name") }} AS name, CAST(t.is_instead_of_trigger AS int) AS instead_of
FROM {{ catalogue }}.triggers AS t
WHERE t.parent_id = OBJECT_ID({{ name }}) AND t.is_disabled = 0
  AND ISNULL(OBJECTPROPERTY(t.object_id, N'ExecIsDeleteTrigger'), 1) = 1;

SELECT v.object_id FROM {{ catalogue }}.views AS v WHERE v.object_id = OBJECT_ID({{ name }});
