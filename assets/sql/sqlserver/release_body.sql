{#- The guarded delete, both as a direct batch and, with `schema`, as the audited procedure.
    It is given @targets and @not_after. -#}
{% from "parts.sql" import begin_changes, change, declare_outcomes, on_document, report_outcomes, same_lock %}
{{ declare_outcomes() }}
{{ begin_changes() }}

-- A transaction a row: one row's error costs no other its release.
DECLARE @key nvarchar(900), @login nvarchar(256), @since nvarchar(34), @expires nvarchar(34),
        @keep_id uniqueidentifier, @deleted int;
WHILE EXISTS (SELECT 1 FROM @targets WHERE n = @n)
BEGIN
  SELECT @key = lock_key, @login = lock_login, @since = since, @expires = expires, @keep_id = keep_id
  FROM @targets WHERE n = @n;
  {% call change() %}
      DELETE l FROM {{ locks.table }} AS l WHERE {{ same_lock(locks, lease=true) }};
      SET @deleted = @@ROWCOUNT;
      -- An INSTEAD OF trigger reports a row and may delete none.
      IF EXISTS (SELECT 1 FROM {{ locks.table }} AS l WHERE {{ same_lock(locks, lease=true) }})
        SET @outcome = N'survived';
      ELSE IF @deleted > 0
        SET @outcome = CASE @deleted WHEN 1 THEN N'done' ELSE N'several' END;
      ELSE IF EXISTS (SELECT 1 FROM {{ locks.table }} AS l WHERE {{ on_document(locks) }})
        SET @outcome = N'replaced';
      ELSE
        SET @outcome = N'gone';
    {% if schema %}

      -- Asked after the delete, which has waited for any keep that was being made.
      -- Only a forced release passes a keep, and only the one that its operator saw.
      IF @outcome = N'done' AND EXISTS (
          SELECT 1 FROM {{ schema }}.keeps AS k WITH (READCOMMITTEDLOCK)
          WHERE k.refno = @key AND k.since = @since AND ISNULL(k.lock_login, N'') = ISNULL(@login, N'')
            AND k.until > SYSUTCDATETIME()
            AND (@ground IS NULL OR @ground <> N'forced' OR @keep_id IS NULL OR k.id <> @keep_id))
        SET @outcome = N'kept';
      IF @outcome = N'done'
      BEGIN
        DELETE FROM {{ schema }}.keeps WHERE refno = @key;
        INSERT INTO {{ schema }}.audit (id, action, account, refno, lock_login, since, expires, whole_row, verdict, evidence, ground, reason)
        SELECT id, N'release', @account, lock_key, lock_login, since, expires, whole_row, verdict, evidence, @ground, @reason
        FROM @targets WHERE n = @n;
      END;
    {% endif %}
  {% endcall %}

  SET @n = @n + 1;
END;

{{ report_outcomes() }}
