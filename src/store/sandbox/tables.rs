//! The statements that read and change a sandbox's lock table.

use std::collections::HashMap;
use std::slice;
use std::sync::LazyLock;

use minijinja::context;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Row, params_from_iter};
use serde_json::json;

use crate::config::Mapping;
use crate::lock::{LockRow, Rules, Stamp};
use crate::store::entries::{quote, text_of};
use crate::store::template::{Templates, templates};
use crate::store::{Answer, StoreError, WholeRow};

pub(super) static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    templates!("sqlite":
        "among.sql", "locks.sql", "delete.sql", "ledger.sql", "restore.sql",
    )
});

/// A value of a whole row. It keeps its type, since a column need not give it back.
fn to_json(value: ValueRef<'_>) -> serde_json::Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Blob(bytes) => bytes.into(),
        ValueRef::Null | ValueRef::Text(_) => text_of(value).into(),
    }
}

fn from_json(value: &serde_json::Value) -> Value {
    let bytes = || serde_json::from_value(value.clone()).ok().map(Value::Blob);
    let number = || value.as_i64().map(Value::Integer).or(value.as_f64().map(Value::Real));
    value
        .as_str()
        .map(|text| Value::Text(text.into()))
        .or_else(number)
        .or_else(bytes)
        .unwrap_or(Value::Null)
}

pub(super) fn text_at(row: &Row<'_>, index: usize) -> rusqlite::Result<Option<String>> {
    row.get_ref(index).map(text_of)
}

fn lock_of(row: &Row<'_>) -> rusqlite::Result<Option<LockRow>> {
    let stamp = |index| text_at(row, index).map(|text| text.map(Stamp));
    let (login, since, expires) = (text_at(row, 1)?, stamp(2)?, stamp(3)?);
    let session = text_at(row, 4)?.map(Into::into);
    Ok(text_at(row, 0)?.map(|key| LockRow {
        key,
        login,
        since,
        expires,
        session,
        resolved_login: None,
    }))
}

pub(super) struct Tables {
    all_locks: String,
    oldest_locks: String,
    named_locks: String,
    delete: String,
    lock_table: String,
    most_locks: u32,
}

impl Tables {
    pub fn new(mapping: &Mapping, rules: &Rules) -> Result<Self, StoreError> {
        let locks = &mapping.locks;
        let locks = context! {
            table => quote(locks.table.bare()),
            key => quote(&locks.key.0),
            login => quote(&locks.who.column().0),
            since => quote(&locks.since.0),
            session => locks.session.as_ref().map(|column| quote(&column.0)),
            expires => locks.expires.as_ref().map(|column| quote(&column.0)),
        };
        Ok(Self {
            all_locks: TEMPLATES.render("locks.sql", context! { locks })?,
            oldest_locks: TEMPLATES
                .render("locks.sql", context! { locks, most => rules.most_locks })?,
            named_locks: TEMPLATES.render("locks.sql", context! { locks, named => true })?,
            delete: TEMPLATES.render("delete.sql", context! { locks })?,
            lock_table: quote(mapping.locks.table.bare()),
            most_locks: rules.most_locks,
        })
    }

    /// How many locks there are past the most that are read.
    pub fn unread(&self, connection: &Connection) -> Result<usize, StoreError> {
        let mut count =
            connection.prepare_cached(&format!("SELECT count(*) FROM {}", self.lock_table))?;
        Ok(count.query_row([], |row| row.get::<_, u32>(0))?.saturating_sub(self.most_locks)
            as usize)
    }

    pub fn locks(
        &self,
        connection: &Connection,
        keys: Option<&[String]>,
    ) -> Result<(Vec<LockRow>, HashMap<u64, WholeRow>), StoreError> {
        let sql = match keys {
            Some(_) => &self.named_locks,
            None if self.unread(connection)? > 0 => &self.oldest_locks,
            None => &self.all_locks,
        };
        let mut statement = connection.prepare_cached(sql)?;
        let mut rows =
            statement.query(params_from_iter(keys.map(|keys| json!(keys).to_string())))?;
        let (mut locks, mut whole_rows) = (Vec::new(), HashMap::new());
        while let Some(row) = rows.next()? {
            let Some(lock) = lock_of(row)? else { continue };
            if keys.is_some() {
                let columns = row.as_ref().column_names().enumerate().skip(5);
                let whole = columns.map(|(i, name)| Ok((name.into(), to_json(row.get_ref(i)?))));
                whole_rows.insert(lock.id(), whole.collect::<rusqlite::Result<_>>()?);
            }
            locks.push(lock);
        }
        Ok((locks, whole_rows))
    }

    /// Puts a row back, unless its document is locked.
    pub fn restore(
        &self,
        connection: &Connection,
        key: &String,
        row: &WholeRow,
    ) -> Result<Answer, StoreError> {
        if !self.locks(connection, Some(slice::from_ref(key)))?.0.is_empty() {
            return Ok(Answer::Replaced);
        }
        let columns: Vec<_> = row.keys().map(|name| quote(name)).collect();
        let sql =
            TEMPLATES.render("restore.sql", context! { table => self.lock_table, columns })?;
        connection.execute(&sql, params_from_iter(row.values().map(from_json)))?;
        Ok(Answer::Done)
    }

    /// Whether a lock is still there.
    pub fn confirm(&self, connection: &Connection, lock: &LockRow) -> Result<Answer, StoreError> {
        let (rows, _) = self.locks(connection, Some(slice::from_ref(&lock.key)))?;
        Ok(match rows.iter().any(|row| row.is_same_lock(lock)) {
            true => Answer::Done,
            false if rows.is_empty() => Answer::Gone,
            false => Answer::Replaced,
        })
    }

    /// Deletes one row. Unless it was released, the caller rolls back.
    pub fn delete(&self, connection: &Connection, lock: &LockRow) -> Result<Answer, StoreError> {
        // The rows on the document, each with the raw values that the delete must match.
        let on_document = || -> rusqlite::Result<Vec<(Option<LockRow>, [Value; 3])>> {
            let keys = json!(slice::from_ref(&lock.key)).to_string();
            let read = |row: &Row<'_>| Ok((lock_of(row)?, [row.get(0)?, row.get(1)?, row.get(2)?]));
            connection.prepare_cached(&self.named_locks)?.query_map([keys], read)?.collect()
        };
        let is_it = |(row, _): &&(Option<LockRow>, _)| {
            row.as_ref().is_some_and(|row| row.is_same_lock(lock) && row.expires == lock.expires)
        };
        let before = on_document()?;
        let Some((_, values)) = before.iter().find(is_it) else {
            return Ok(if before.is_empty() { Answer::Gone } else { Answer::Replaced });
        };
        let deleted = connection.prepare_cached(&self.delete)?.execute(params_from_iter(values))?;
        Ok(match deleted {
            _ if on_document()?.iter().any(|row| is_it(&row)) => Answer::survived(),
            2.. => Answer::several(),
            _ => Answer::Done,
        })
    }
}
