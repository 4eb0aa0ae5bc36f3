//! The statements that read and change a sandbox's two tables.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::slice;
use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset, NaiveDateTime};
use minijinja::context;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Row, params_from_iter};
use serde_json::json;

use crate::config::{LogShape, Mapping};
use crate::lock::{
    LockRow, Log, Rules, Session, SessionRow, Stamp, Warrant, Window, Zone, holder_key,
};
use crate::store::entries::{quote, text_of};
use crate::store::template::{Templates, templates};
use crate::store::{Answer, Fault, StoreError, WholeRow};

pub(super) static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    templates!("sqlite":
        "parts.sql", "locks.sql", "sessions.sql", "delete.sql", "lookup.sql", "ledger.sql",
        "restore.sql",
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
    Ok(text_at(row, 0)?.map(|key| LockRow { key, login, since, expires }))
}

/// A time in the session log. One that is malformed is an error, since it could be a sign of life.
fn log_stamp(row: &Row<'_>, index: usize) -> Result<Option<Stamp>, StoreError> {
    match text_at(row, index)?.filter(|text| !text.is_empty()).map(Stamp) {
        Some(stamp) if stamp.naive().is_none() => Err(Fault::Mapping.saying(format!(
            "The session log holds \"{}\" where a time such as 2026-03-02 08:15:00 belongs.",
            stamp.0
        ))),
        stamp => Ok(stamp),
    }
}

pub(super) struct Tables {
    all_locks: String,
    oldest_locks: String,
    named_locks: String,
    sessions: String,
    delete: String,
    lock_table: String,
    /// As a JSON array.
    sign_outs: String,
    /// Whether a session's start is needed for its activity to count, as on SQL Server.
    has_session_ids: bool,
    rules: Rules,
}

impl Tables {
    pub fn new(mapping: &Mapping, rules: &Rules) -> Result<Self, StoreError> {
        let Mapping { locks, sessions, .. } = mapping;
        let locks = context! {
            table => quote(locks.table.bare()),
            key => quote(&locks.key.0),
            login => quote(&locks.login.0),
            since => quote(&locks.since.0),
            expires => locks.expires.as_ref().map(|column| quote(&column.0)),
        };
        let columns = sessions.columns().into_iter().map(|(key, column)| (key, quote(&column.0)));
        let log: BTreeMap<_, _> =
            columns.chain([("table", quote(sessions.table.bare()))]).collect();
        Ok(Self {
            all_locks: TEMPLATES.render("locks.sql", context! { locks })?,
            oldest_locks: TEMPLATES
                .render("locks.sql", context! { locks, most => rules.most_locks })?,
            named_locks: TEMPLATES.render("locks.sql", context! { locks, named => true })?,
            sessions: TEMPLATES.render("sessions.sql", context! { log })?,
            delete: TEMPLATES.render("delete.sql", context! { locks })?,
            lock_table: quote(mapping.locks.table.bare()),
            sign_outs: json!(sessions.sign_outs()).to_string(),
            has_session_ids: matches!(sessions.shape, LogShape::Events { session: Some(_), .. }),
            rules: rules.clone(),
        })
    }

    /// How many locks there are past the most that are read.
    pub fn unread(&self, connection: &Connection) -> Result<usize, StoreError> {
        let mut count =
            connection.prepare_cached(&format!("SELECT count(*) FROM {}", self.lock_table))?;
        Ok(count.query_row([], |row| row.get::<_, u32>(0))?.saturating_sub(self.rules.most_locks)
            as usize)
    }

    pub fn locks(
        &self,
        connection: &Connection,
        keys: Option<&[String]>,
    ) -> Result<(Vec<LockRow>, HashMap<LockRow, WholeRow>), StoreError> {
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
                let columns = row.as_ref().column_names().enumerate().skip(4);
                let whole = columns.map(|(i, name)| Ok((name.into(), to_json(row.get_ref(i)?))));
                whole_rows.insert(lock.clone(), whole.collect::<rusqlite::Result<_>>()?);
            }
            locks.push(lock);
        }
        Ok((locks, whole_rows))
    }

    pub fn log(
        &self,
        connection: &Connection,
        locks: &[LockRow],
        clock: DateTime<FixedOffset>,
    ) -> Result<Log, StoreError> {
        let (now, zone) = (clock.to_utc(), Zone::choose(self.rules.timezone, clock));
        let recent = Window::recent(now, &self.rules);
        let mut windows: HashMap<String, HashSet<Window>> = HashMap::new();
        for lock in locks {
            if let Some(login) = &lock.login {
                let near = Window::near(lock, now, &self.rules);
                windows.entry(holder_key(login)).or_default().extend(near);
            }
        }
        let from = windows.values().flatten().map(|window| window.heard_from);

        let (mut log, mut newest) = (Log::default(), None);
        for row in self.sessions(connection, from.fold(recent.heard_from, Ord::min))? {
            let [started, last_seen, _] = row.stamps().map(|stamp| stamp.and_then(Stamp::naive));
            let holds = |window: &Window| window.holds(started, last_seen);
            if holds(&recent) && (started.is_some() || !self.has_session_ids) {
                let seen = Session::read(row.clone(), zone, now).and_then(|s| s.last_seen);
                if seen > newest && seen <= Some(now) {
                    (newest, log.newest) = (seen, Some(row.clone()));
                }
            }
            let near = windows.get(&holder_key(&row.login));
            if near.is_some_and(|near| holds(&recent) || near.iter().any(holds)) {
                log.sessions.push(row);
            }
        }
        Ok(log)
    }

    fn sessions(
        &self,
        connection: &Connection,
        from: NaiveDateTime,
    ) -> Result<Vec<SessionRow>, StoreError> {
        let mut statement = connection.prepare_cached(&self.sessions)?;
        let params = [from.to_string(), self.sign_outs.clone()];
        let wanted = statement.parameter_count();
        let mut rows = statement.query(params_from_iter(params.iter().take(wanted)))?;
        let mut sessions = Vec::new();
        while let Some(row) = rows.next()? {
            let Some(login) = text_at(row, 0)? else { continue };
            let (started, last_seen, ended) =
                (log_stamp(row, 1)?, log_stamp(row, 2)?, log_stamp(row, 3)?);
            sessions.push(SessionRow { login, started, last_seen, ended, host: text_at(row, 4)? });
        }
        Ok(sessions)
    }

    /// For each warrant, whether the sessions that it rests on have changed.
    pub fn stirred(
        &self,
        connection: &Connection,
        warrants: &[&Warrant],
    ) -> Result<Vec<bool>, StoreError> {
        let from = warrants.iter().flat_map(|w| w.witnesses()).map(|w| w.window.heard_from).min();
        let mut by_holder: HashMap<String, Vec<SessionRow>> = HashMap::new();
        for row in from.map(|from| self.sessions(connection, from)).transpose()?.unwrap_or_default()
        {
            by_holder.entry(holder_key(&row.login)).or_default().push(row);
        }
        let stirred = |warrant: &&Warrant| {
            let sessions =
                warrant.row().login.as_deref().and_then(|l| by_holder.get(&holder_key(l)));
            let sessions = sessions.map_or(&[][..], Vec::as_slice);
            !warrant.witnesses().iter().all(|witness| witness.still_holds(sessions))
        };
        Ok(warrants.iter().map(stirred).collect())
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
        let is_it = |(row, _): &&(Option<LockRow>, _)| row.as_ref() == Some(lock);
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
