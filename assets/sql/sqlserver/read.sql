{#- The locks, the clock and the keeps. -#}
{% from "parts.sql" import among, settings, text, token %}
{{ settings() }}

SELECT {{ "TOP (" ~ most ~ ") " if not keys }}{{ text("l." ~ locks.key.name, 900) }} AS lock_key,
       {{ text("l." ~ locks.login.name) }} AS lock_login,
       {{ token("l." ~ locks.since.name, locks.since) }} AS since,
       {{ token("l." ~ locks.expires.name, locks.expires) if locks.expires else text("NULL") }} AS expires,
       {{ text("l." ~ locks.session.name if locks.session else "NULL", 400) }} AS session_id
{# Named locks are about to be released, so the journal gets their whole rows. #}
{% for column in locks.columns if keys %}
  {% set value = "l." ~ column.name %}
  {% if column.form == "token" %}
       , {{ token(value, column) }}
  {% elif column.form == "money" %}
       , {{ text("CAST(" ~ value ~ " AS decimal(19, 4))") }}
  {% elif column.form == "native" %}
       , {{ value }}
  {% else %}
       , {{ text(value, "max") }}
  {% endif %}
{% endfor %}
FROM {{ locks.table }} AS l
{% if keys %}
WHERE l.{{ locks.key.name }} IN {{ among(locks.key, keys) }};
{% else %}
ORDER BY CASE WHEN l.{{ locks.since.name }} IS NULL THEN 1 ELSE 0 END, l.{{ locks.since.name }};
{% endif %}
DECLARE @total int = @@ROWCOUNT;
{% if not keys %}
IF @total = {{ most }} SELECT @total = COUNT(*) FROM {{ locks.table }};
{% endif %}

DECLARE @utc datetime2 = SYSUTCDATETIME();
SELECT @utc AS utc, DATEPART(TZOFFSET, SYSDATETIMEOFFSET()) AS offset_minutes, @total AS total;

{# After the locks, so that a lock is never seen without a keep that it had. #}
{% if schema %}
SELECT {{ text("k.id") }} AS id, k.refno, k.lock_login, k.since, k.until, k.operator, k.reason
FROM {{ schema }}.keeps AS k WHERE k.until > @utc;
{% else %}
SELECT 1 AS lockdesk_installed WHERE {{ "SCHEMA_ID(" ~ schema_name ~ ") IS NOT NULL" if schema_name else "1 = 0" }};
{% endif %}
