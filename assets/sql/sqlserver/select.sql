{#- Plain selects, between two looks at the clock that tell how long they kept the server busy.
    No NOLOCK and no READPAST: a skipped row would make a live lock look orphaned. -#}
{% from "parts.sql" import settings %}
{{ settings() }}
SELECT SYSUTCDATETIME();
{% for select in selects %}

{{ select }};
{% endfor %}

SELECT SYSUTCDATETIME();
