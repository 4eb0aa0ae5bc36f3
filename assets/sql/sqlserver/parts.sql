{#- Expressions that the statements share. Names arrive quoted, and values as parameters. -#}

{#- Wait little, and lose every deadlock to the application. -#}
{% macro settings(lock_timeout=5000) -%}
SET NOCOUNT ON; SET XACT_ABORT ON; SET DEADLOCK_PRIORITY LOW; SET LOCK_TIMEOUT {{ lock_timeout }};
{%- endmacro %}

{#- Text is always nvarchar: the driver can't decode varchar under CP437 or CP850. -#}
{% macro text(value, size=256) -%}
CAST({{ value }} AS nvarchar({{ size }}))
{%- endmacro %}

{#- A time as an opaque token. A datetime does not equal its own value sent back as a parameter. -#}
{% macro token(value, column) -%}
CONVERT(nvarchar(34), {{ value if column and column.zoned else "CAST(" ~ value ~ " AS datetime2)" }}, 126)
{%- endmacro %}

{#- A login, compared without regard to case whatever the column's collation. -#}
{% macro holder(value) -%}
{{ text(value) }} COLLATE Latin1_General_CI_AS
{%- endmacro %}

{#- Text in a column's own type and collation, so that an index on the column can seek. -#}
{% macro like_column(column, value) -%}
{% if column.collation -%}
CAST({{ value }} COLLATE {{ column.collation }} AS {{ column.cast }})
{%- else -%}
TRY_CAST({{ value }} AS {{ column.cast }})
{%- endif %}
{%- endmacro %}

{#- The values of an IN, converted once each rather than for every row, so that an index can seek. -#}
{% macro among(column, values) -%}
(SELECT {{ like_column(column, "v.wanted") }} FROM (VALUES ({{ values | join("), (") }})) AS v (wanted))
{%- endmacro %}

{#- Rows of the lock table `l` on the document @key, which the SELECT converts only once. -#}
{% macro on_document(locks) -%}
l.{{ locks.key.name }} = (SELECT {{ like_column(locks.key, "@key") }})
{%- endmacro %}

{#- The row that has @key, @login and @since, and with `lease` @expires. INTERSECT matches NULLs. -#}
{% macro same_lock(locks, lease=false) -%}
{% set lease = lease and locks.expires %}
{{ on_document(locks) }} AND EXISTS (
          SELECT {{ exact(text("l." ~ locks.login.name)) }}, {{ exact(token("l." ~ locks.since.name, locks.since)) }}
                 {{- ", " ~ exact(token("l." ~ locks.expires.name, locks.expires)) if lease }}
          INTERSECT SELECT @login, @since{{ ", @expires" if lease }})
{%- endmacro %}

{% macro exact(value) %}{{ value }} COLLATE Latin1_General_BIN2{% endmacro %}

{#- What a release is given: the rows to delete. -#}
{% macro target_columns() -%}
n int PRIMARY KEY, lock_key nvarchar(900), lock_login nvarchar(256), since nvarchar(34), expires nvarchar(34),
  id uniqueidentifier, keep_id uniqueidentifier, whole_row nvarchar(max), verdict nvarchar(16), evidence nvarchar(max)
{%- endmacro %}

{#- Every change answers in the same way. An error before `begin_changes` means that nothing was changed. -#}
{% macro declare_outcomes() -%}
DECLARE @outcomes TABLE (n int PRIMARY KEY, outcome nvarchar(10), error_number int, error_text nvarchar(2048));
DECLARE @n int = 1, @outcome nvarchar(10);
{%- endmacro %}

{% macro begin_changes() %}SELECT 1 AS lockdesk_changing;{% endmacro %}

{% macro report_outcomes() -%}
SELECT outcome AS lockdesk_outcome, error_number, error_text FROM @outcomes ORDER BY n;
{%- endmacro %}

{#- Change number @n, in a transaction of its own that commits only if it sets @outcome to done. -#}
{% macro change() -%}
BEGIN TRY
    BEGIN TRANSACTION;
    IF SYSUTCDATETIME() >= @not_after
      SET @outcome = N'late';
    ELSE
    BEGIN
{{ caller() }}    END;
    IF @outcome = N'done' COMMIT TRANSACTION; ELSE ROLLBACK TRANSACTION;
    INSERT INTO @outcomes (n, outcome) VALUES (@n, @outcome);
  END TRY
  BEGIN CATCH
    IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
    INSERT INTO @outcomes (n, outcome, error_number, error_text) VALUES (@n, N'error', ERROR_NUMBER(), ERROR_MESSAGE());
  END CATCH;
{%- endmacro %}

{#- Stops the batch or the procedure, or by another `stop` the script. The message is ours, never a value. -#}
{% macro refuse_if(condition, message, stop="RETURN") -%}
IF {{ condition }}
BEGIN
  RAISERROR (N'{{ message }}', 16, 1);
  {{ stop }};
END;
{%- endmacro %}

{#- A direct change would miss the keeps and the audit of a schema that has been installed since. -#}
{% macro refuse_if_installed(schema) -%}
{{ refuse_if("SCHEMA_ID(" ~ schema ~ ") IS NOT NULL", "The audit schema has just been installed. Try again.") }}
{%- endmacro %}

{% macro is_admin(role) -%}
CASE WHEN IS_MEMBER({{ role }}) = 1 OR IS_MEMBER(N'db_owner') = 1 OR USER_NAME() = N'dbo' THEN 1 ELSE 0 END
{%- endmacro %}
