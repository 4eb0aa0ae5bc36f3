{#- The locks. Named ones are about to be released, so they come with their whole rows. -#}
SELECT l.{{ locks.key }}, l.{{ locks.login }}, l.{{ locks.since }}, {{ "l." ~ locks.expires if locks.expires else "NULL" }},
       {{ "l." ~ locks.session if locks.session else "NULL" }}
       {{- ", l.*" if named }}
FROM {{ locks.table }} AS l
{% if named %}
{% set column, values = "l." ~ locks.key, "?1" %}
WHERE {% include "among.sql" %}

{% elif most %}
ORDER BY l.{{ locks.since }} NULLS LAST LIMIT {{ most }}
{% endif %}
