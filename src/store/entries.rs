//! A SQLite table of [entries](Entry). The journal and a sandbox's audit table are both one.

use std::sync::LazyLock;

use chrono::SecondsFormat;
use minijinja::context;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::{Type, ValueRef};
use rusqlite::{Connection, Error, Row, named_params};
use serde_json::json;

use super::entry::by_name;
use super::template::{Templates, templates};
use super::{Action, Entry, Outcome, Search, StoreError, hex_literal};
use crate::lock::{Ground, Instant, LockRow, Stamp, holder_key};

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| templates!("entries": "create.sql", "insert.sql", "search.sql"));

/// Any value as text. SQLite lets a column hold any type.
pub(super) fn text_of(value: ValueRef<'_>) -> Option<String> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(format!("{number:?}")),
        ValueRef::Text(bytes) => Some(String::from_utf8_lossy(bytes).into()),
        ValueRef::Blob(bytes) => Some(hex_literal(bytes)),
    }
}

/// In backticks, because SQLite reads an unknown name in double quotes as text.
pub(super) fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// Teaches a connection [`holder_key`]. SQLite's own case folding knows only ASCII.
pub(crate) fn add_functions(connection: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("holder_key", 1, flags, |call| {
        Ok(text_of(call.get_raw(0)).as_deref().map(holder_key))
    })
}

/// An instant as text that sorts.
pub(super) fn time(at: Instant) -> String {
    at.to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// A column's text, made sense of.
pub(super) fn parsed<T>(
    row: &Row<'_>,
    column: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> rusqlite::Result<Option<T>> {
    let malformed = || Error::InvalidColumnType(0, column.into(), Type::Text);
    row.get::<_, Option<String>>(column)?.map(|text| parse(&text).ok_or_else(malformed)).transpose()
}

/// The same for a column that is never null.
pub(super) fn present<T>(
    row: &Row<'_>,
    column: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> rusqlite::Result<T> {
    parsed(row, column, parse)?
        .ok_or_else(|| Error::InvalidColumnType(0, column.into(), Type::Null))
}

/// One site's entries in one table.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    pub table: &'a str,
    pub site: &'a str,
    pub lock_table: &'a str,
}

impl Entries<'_> {
    /// The statements that make the table.
    pub fn script(table: &str) -> Result<String, StoreError> {
        let index = |suffix| quote(&format!("{table}_{suffix}"));
        let (by_time, unsettled) = (index("by_time"), index("unsettled"));
        TEMPLATES.render("create.sql", context! { table => quote(table), by_time, unsettled })
    }

    fn render(self, name: &str, only_unsettled: bool) -> Result<String, StoreError> {
        TEMPLATES.render(name, context! { table => quote(self.table), only_unsettled })
    }

    pub fn insert<'e>(
        self,
        connection: &Connection,
        entries: impl IntoIterator<Item = &'e Entry>,
    ) -> Result<(), StoreError> {
        let mut insert = connection.prepare_cached(&self.render("insert.sql", false)?)?;
        for entry in entries {
            insert.execute(named_params! {
                ":id": entry.id,
                ":site": self.site,
                ":lock_table": self.lock_table,
                ":at": time(entry.at),
                ":not_after": time(entry.not_after),
                ":action": entry.action.name(),
                ":operator": entry.operator,
                ":account": entry.account,
                ":refno": entry.row.key,
                ":login": entry.row.login,
                ":since": entry.row.since.as_ref().map(|stamp| &stamp.0),
                ":expires": entry.row.expires.as_ref().map(|stamp| &stamp.0),
                ":whole_row": json!(entry.whole_row).to_string(),
                ":verdict": entry.verdict,
                ":evidence": entry.evidence,
                ":ground": entry.ground.map(Ground::name),
                ":reason": entry.reason,
                ":until": entry.until.map(time),
                ":outcome": entry.outcome.name(),
                ":detail": entry.detail,
            })?;
        }
        Ok(())
    }

    /// Newest first.
    pub fn search(
        self,
        connection: &Connection,
        search: &Search,
        only_unsettled: bool,
    ) -> Result<Vec<Entry>, StoreError> {
        let list = |items: &[String]| (!items.is_empty()).then(|| json!(items).to_string());
        let params = named_params! {
            ":site": self.site,
            ":lock_table": self.lock_table,
            ":ids": list(&search.ids),
            ":refnos": list(&search.refnos),
            ":text": search.text,
            ":login": search.login,
            ":operator": search.operator,
            ":from": search.from.map(time),
            ":before": search.before.map(time),
            ":limit": search.limit.map_or(-1, i64::from),
        };
        let mut query = connection.prepare_cached(&self.render("search.sql", only_unsettled)?)?;
        Ok(query.query_map(params, read)?.collect::<Result<_, _>>()?)
    }
}

fn read(row: &Row<'_>) -> rusqlite::Result<Entry> {
    let instant = |text: &str| text.parse::<Instant>().ok();
    let stamp = |column| parsed(row, column, |text| Some(Stamp(text.into())));
    Ok(Entry {
        id: row.get("id")?,
        at: present(row, "at", instant)?,
        not_after: present(row, "not_after", instant)?,
        action: present(row, "action", |text| by_name(&Action::ALL, Action::name, text))?,
        operator: row.get("operator")?,
        account: row.get("account")?,
        row: LockRow {
            key: row.get("refno")?,
            login: row.get("login")?,
            since: stamp("since")?,
            expires: stamp("expires")?,
            ..LockRow::default()
        },
        whole_row: present(row, "whole_row", |text| serde_json::from_str(text).ok())?,
        verdict: row.get("verdict")?,
        evidence: row.get("evidence")?,
        ground: parsed(row, "ground", |text| by_name(&Ground::ALL, Ground::name, text))?,
        reason: row.get("reason")?,
        until: parsed(row, "until", instant)?,
        outcome: present(row, "outcome", |text| by_name(&Outcome::ALL, Outcome::name, text))?,
        detail: row.get("detail")?,
    })
}
