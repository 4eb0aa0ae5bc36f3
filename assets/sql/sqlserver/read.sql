{#- One round trip: the locks, the clock and, if asked for, what the session log says of them.
    No NOLOCK and no READPAST: a skipped session would make a live lock look orphaned. -#}
{% from "parts.sql" import among, declare_bounds, holder, settings, text, token %}
{% set named -%}
{% if keys %}
WHERE l.{{ locks.key.name }} IN {{ among(locks.key, keys) }}
{% endif %}
{%- endset %}
{{ settings() }}

SELECT {{ "TOP (" ~ most ~ ") " if not keys }}{{ text("l." ~ locks.key.name, 900) }} AS lock_key,
       {{ text("l." ~ locks.login.name) }} AS lock_login,
       {{ token("l." ~ locks.since.name, locks.since) }} AS since,
       {{ token("l." ~ locks.expires.name, locks.expires) if locks.expires else text("NULL") }} AS expires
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
{{ named }};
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
{% if log %}

DECLARE @recent datetime2 = DATEADD(second, -{{ reach }}, @utc);
DECLARE @now datetime2 = DATEADD(second, {{ offset }}, @utc);

{# The newest activity of anybody. It is read before the sessions, so it is never the newer. #}
{% set activity = log.last_seen or log.at %}
{% if activity %}
  {% set at = "s." ~ activity.name %}
  {% set last_seen = "MAX(" ~ at ~ ")" if log.session else at %}
  {% set started = "MIN(" ~ at ~ ")" if log.session else "s." ~ log.started.name if log.started %}
DECLARE @recent_seen {{ activity.type_name }} = @recent;
SELECT TOP (1) {{ token(started, log.started or log.at) if started else text("NULL") }}, {{ token(last_seen, activity) }}
FROM {{ log.table }} AS s
WHERE {{ at }} >= @recent_seen
  {% if log.session %}
  AND s.{{ log.session.name }} IS NOT NULL
GROUP BY s.{{ log.login.name }}, s.{{ log.session.name }}
  {% endif %}
{{ "HAVING" if log.session else "  AND" }} {{ last_seen }} <= @now
  {% if started %}
  {# The CASE keeps a placeholder such as 1753-01-01 from overflowing. #}
  AND ({{ started }} IS NULL
       OR {{ started }} < DATEADD(minute, -1, CASE WHEN {{ last_seen }} >= @recent THEN {{ last_seen }} END))
  {% endif %}
ORDER BY {{ last_seen }} DESC;
{% else %}
SELECT {{ text("NULL") }}, {{ text("NULL") }};
{% endif %}

{# The sessions near each lock, and the recent ones: `Window::near` and `Window::recent`. #}
{% set column = "l." ~ locks.since.name %}
{% set since -%}
CASE WHEN {{ column }} < @first THEN @first
     WHEN {{ column }} < @utc THEN CAST({{ "SWITCHOFFSET(" ~ column ~ ", '+00:00')" if locks.since.zoned else column }} AS datetime2)
     ELSE @utc END
{%- endset %}
DECLARE @first datetime2 = N'19000101';
DECLARE @earliest datetime2;
SELECT @earliest = DATEADD(second, -{{ reach }}, MIN({{ since }})) FROM {{ locks.table }} AS l
{{ named }};
{{ declare_bounds(log) }}

WITH lockdesk_taken AS (
  SELECT {{ holder("l." ~ locks.login.name) }} AS holder, {{ since }} AS since
  FROM {{ locks.table }} AS l
  {{ named }}
), lockdesk_windows AS (
  SELECT t.holder, DATEADD(second, -{{ reach }}, MIN(t.since)) AS heard_from,
         DATEADD(second, {{ slack }}, MAX(t.since)) AS started_before
  FROM lockdesk_taken AS t
  GROUP BY t.holder, CAST(t.since AS date)
), lockdesk_holders AS (
  SELECT t.holder, DATEADD(second, -{{ reach }}, MIN(t.since)) AS heard_from FROM lockdesk_taken AS t GROUP BY t.holder
), {% include "sessions.sql" %}

SELECT s.holder, {{ token("s.started", log.started or log.at) }} AS started, {{ token("s.last_seen", log.last_seen or log.at) }} AS last_seen,
       {{ token("s.ended", log.ended or log.at) }} AS ended, s.host
FROM lockdesk_sessions AS s
WHERE s.started >= @recent OR s.last_seen >= @recent
   OR EXISTS (SELECT 1 FROM lockdesk_windows AS w
              WHERE w.holder = s.holder
                AND (s.started >= w.heard_from OR s.last_seen >= w.heard_from)
                AND (s.started IS NULL OR s.started < w.started_before));

{# How long the log kept the server busy. #}
SELECT SYSUTCDATETIME() AS utc, 0 AS offset_minutes;
{% endif %}
