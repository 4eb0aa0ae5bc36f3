{#- The script that `lockdesk setup-sql` prints. Format version 1: a released table or type never
    changes here, and a later version adds a step that migrates it. -#}
{% from "parts.sql" import begin_changes, change, declare_outcomes, is_admin, on_document, refuse_if, report_outcomes, same_lock, settings, target_columns %}
{% macro procedure(name) %}
IF OBJECT_ID({{ (schema ~ "." ~ name) | literal }}, N'P') IS NOT NULL DROP PROCEDURE {{ schema }}.{{ name }};
GO
CREATE PROCEDURE {{ schema }}.{{ name }}
{%- endmacro %}
{% set refuse_other_mapping = refuse_if("@mapping IS NULL OR @mapping <> " ~ mapping | literal, "This procedure was made for another mapping. Run the script of lockdesk setup-sql again.") %}
-- The shared audit trail, procedures and roles of lockdesk, for the locks in {{ locks.table }}.
--
-- Run it in the application's database as its owner. It alters no table of the application's,
-- and it is safe to run again, which is needed whenever the mapping changes.
--
-- Then give each login one role, and take away its DELETE on the lock table:
--   ALTER ROLE {{ roles.helpdesk }} ADD MEMBER [name];

-- A procedure keeps these settings, and sqlcmd starts with the first one off.
SET QUOTED_IDENTIFIER ON;
SET ANSI_NULLS ON;
GO

{{ refuse_if("OBJECT_ID(" ~ locks.table | literal ~ ") IS NULL", "The lock table is not in this database.", stop="SET NOEXEC ON") }}
GO

-- The schema shares its owner with the application's tables, so the procedures need no grants on them.
IF SCHEMA_ID({{ schema_name | literal }}) IS NULL EXEC ({{ ("CREATE SCHEMA " ~ schema ~ " AUTHORIZATION dbo") | literal }});
GO

IF OBJECT_ID({{ (schema ~ ".setup") | literal }}) IS NULL
CREATE TABLE {{ schema }}.setup (version int NOT NULL, mapping nvarchar(4000) NOT NULL);
GO

{{ refuse_if("EXISTS (SELECT 1 FROM " ~ schema ~ ".setup WHERE version > " ~ version ~ ")", "A newer lockdesk has installed this schema.", stop="SET NOEXEC ON") }}
GO

-- The server fills in when and who. The account is the client's own word.
IF OBJECT_ID({{ (schema ~ ".audit") | literal }}) IS NULL
BEGIN
CREATE TABLE {{ schema }}.audit (
  seq bigint IDENTITY PRIMARY KEY,
  id uniqueidentifier NOT NULL UNIQUE,
  at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  action nvarchar(16) NOT NULL,
  operator nvarchar(128) NOT NULL DEFAULT ORIGINAL_LOGIN(),
  account nvarchar(256) NOT NULL,
  refno nvarchar(450) COLLATE Latin1_General_CI_AS NOT NULL,
  lock_login nvarchar(256) NULL,
  since nvarchar(34) NULL,
  expires nvarchar(34) NULL,
  whole_row nvarchar(max) NOT NULL,
  verdict nvarchar(16) NULL,
  evidence nvarchar(max) NULL,
  ground nvarchar(16) NULL,
  reason nvarchar(max) NULL,
  until datetime2(3) NULL);
CREATE INDEX by_refno ON {{ schema }}.audit (refno);
END;
GO

-- A keep belongs to one lock: the document, the login and the time.
IF OBJECT_ID({{ (schema ~ ".keeps") | literal }}) IS NULL
CREATE TABLE {{ schema }}.keeps (
  refno nvarchar(450) COLLATE Latin1_General_BIN2 NOT NULL PRIMARY KEY,
  lock_login nvarchar(256) COLLATE Latin1_General_BIN2 NULL,
  since nvarchar(34) COLLATE Latin1_General_BIN2 NOT NULL,
  until datetime2(3) NOT NULL,
  id uniqueidentifier NOT NULL,
  operator nvarchar(128) NOT NULL DEFAULT ORIGINAL_LOGIN(),
  reason nvarchar(max) NOT NULL);
GO

IF TYPE_ID({{ (schema ~ ".targets") | literal }}) IS NULL
CREATE TYPE {{ schema }}.targets AS TABLE (
  {{ target_columns() }});
GO

-- Version 1 of release_locks has a parameter of this type, which is always empty.
IF TYPE_ID({{ (schema ~ ".witnesses") | literal }}) IS NULL
CREATE TYPE {{ schema }}.witnesses AS TABLE (
  id int PRIMARY KEY, n int, holder nvarchar(256) COLLATE Latin1_General_CI_AS,
  heard_from datetime2, started_before datetime2, expected int, fingerprints nvarchar(max));
GO

{{ procedure("release_locks") }}
  @targets {{ schema }}.targets READONLY, @witnesses {{ schema }}.witnesses READONLY,
  @ground nvarchar(16), @reason nvarchar(max), @account nvarchar(256), @not_after datetime2, @mapping nvarchar(4000)
AS
{{ settings(lock_timeout=2000) }}
{{ refuse_other_mapping }}
{{ refuse_if("@ground IS NOT NULL AND (@ground NOT IN (N'confirmed', N'forced') OR LTRIM(ISNULL(@reason, N'')) = N'')", "An override needs a known ground and a reason.") }}
{{ refuse_if("@ground = N'forced' AND " ~ is_admin(admin_role | literal) ~ " = 0", "Only the admin role may force a release.") }}
{% include "release_body.sql" %}

GO

{{ procedure("restore_lock") }}
  @id uniqueidentifier, @whole_row nvarchar(max), @reason nvarchar(max), @account nvarchar(256),
  @not_after datetime2, @columns nvarchar(max)
  {%- for column in locks.columns if column.writable %},
  @c{{ loop.index }} {{ column.parameter }} /* {{ column.name | replace("*", "") }} */
  {%- endfor %}

AS
{{ settings(lock_timeout=2000) }}
{{ refuse_if("@columns IS NULL OR @columns <> " ~ columns | literal, "The lock table has changed. Run the script of lockdesk setup-sql again.") }}
{% include "restore_body.sql" %}

GO

-- With no @until, it ends the keep.
{{ procedure("keep_lock") }}
  @id uniqueidentifier, @key nvarchar(900), @login nvarchar(256), @since nvarchar(34), @until datetime2,
  @whole_row nvarchar(max), @reason nvarchar(max), @account nvarchar(256), @not_after datetime2, @mapping nvarchar(4000)
AS
{{ settings(lock_timeout=2000) }}
{{ refuse_other_mapping }}
{{ declare_outcomes() }}
{{ begin_changes() }}
  {% call change() %}
      -- The hint holds off a release of this row until the keep is in place.
      IF EXISTS (SELECT 1 FROM {{ locks.table }} AS l WITH (UPDLOCK) WHERE {{ same_lock(locks) }})
      BEGIN
        DELETE FROM {{ schema }}.keeps WHERE refno = @key OR until < SYSUTCDATETIME();
        IF @until IS NOT NULL
          INSERT INTO {{ schema }}.keeps (refno, lock_login, since, until, id, reason)
          VALUES (@key, @login, @since, @until, @id, @reason);
        INSERT INTO {{ schema }}.audit (id, action, account, refno, lock_login, since, whole_row, reason, until)
        VALUES (@id, CASE WHEN @until IS NULL THEN N'end-keep' ELSE N'keep' END, @account, @key, @login, @since, @whole_row, @reason, @until);
        SET @outcome = N'done';
      END;
      ELSE IF EXISTS (SELECT 1 FROM {{ locks.table }} AS l WHERE {{ on_document(locks) }})
        SET @outcome = N'replaced';
      ELSE
        SET @outcome = N'gone';
  {% endcall %}

{{ report_outcomes() }}
GO

-- Each role has the rights of the one before. None may write to any table.
{% for role in ["viewer", "helpdesk", "admin"] %}
IF DATABASE_PRINCIPAL_ID({{ (schema_name ~ "_" ~ role) | literal }}) IS NULL CREATE ROLE {{ roles[role] }};
{% endfor %}
GO
ALTER ROLE {{ roles.viewer }} ADD MEMBER {{ roles.helpdesk }};
ALTER ROLE {{ roles.helpdesk }} ADD MEMBER {{ roles.admin }};
GRANT SELECT ON SCHEMA::{{ schema }} TO {{ roles.viewer }};
GRANT EXECUTE ON SCHEMA::{{ schema }} TO {{ roles.helpdesk }};
-- For passing the table types to release_locks.
GRANT REFERENCES ON SCHEMA::{{ schema }} TO {{ roles.helpdesk }};
{% for grant in grants %}
{% if grant.elsewhere %}
-- In its own database, let these logins read {{ grant.table }}.
{% elif grant.columns %}
GRANT SELECT ON {{ grant.table }} ({{ grant.columns | join(", ") }}) TO {{ roles.viewer }};
{% else %}
GRANT SELECT ON {{ grant.table }} TO {{ roles.viewer }};
{% endif %}
{% endfor %}
GO

DELETE FROM {{ schema }}.setup;
INSERT INTO {{ schema }}.setup (version, mapping) VALUES ({{ version }}, {{ mapping | literal }});
GO
SET NOEXEC OFF;
GO
