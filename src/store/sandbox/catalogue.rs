//! [`Catalogue`] on a sandbox.

use async_trait::async_trait;
use chrono::{DateTime, FixedOffset};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Row};

use super::{Sandbox, select};
use crate::config::{ColumnName, TableName};
use crate::lock::Time;
use crate::store::entries::quote;
use crate::store::{Catalogue, Index, Kind, Select, Selected, StoreError, Survey, Trigger};

const TABLES: &str = "SELECT name FROM sqlite_schema
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%' ORDER BY name";

/// The primary key first. As a rowid it has no index of its own.
const INDEXES: &str =
    "SELECT '' AS id, 1, name, pk AS place FROM pragma_table_info(?1) WHERE pk > 0
    UNION ALL
    SELECT i.name, i.\"unique\", ifnull(c.name, ''), c.seqno
    FROM pragma_index_list(?1) AS i, pragma_index_info(i.name) AS c WHERE NOT i.partial
    ORDER BY id, place";

const TRIGGERS: &str = "SELECT name, sql LIKE '%INSTEAD OF%' FROM sqlite_schema
    WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE AND sql LIKE '%DELETE%'";

const VIEW: &str = "SELECT 1 FROM sqlite_schema WHERE type = 'view' AND name = ?1 COLLATE NOCASE";

pub(super) fn rows<T>(
    connection: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Vec<T>, StoreError> {
    Ok(connection.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
}

/// SQLite's types are only hints, so a value that is there has the last word.
fn kind(
    connection: &Connection,
    table: &str,
    name: &str,
    declared: &str,
) -> Result<Kind, StoreError> {
    let (table, name) = (quote(table), quote(name));
    let sql = format!("SELECT {name} FROM {table} WHERE {name} <> '' LIMIT 1");
    let declares = |word| declared.to_lowercase().contains(word);
    Ok(match connection.query_row(&sql, [], |row| row.get(0)).optional()? {
        Some(Value::Text(text)) if Time::parse(&text).is_some() => Kind::Time,
        Some(Value::Text(_)) => Kind::Text,
        Some(Value::Integer(_)) => Kind::Number,
        Some(_) => Kind::Other,
        None if declares("time") => Kind::Time,
        None if declares("int") => Kind::Number,
        None => Kind::Text,
    })
}

#[async_trait]
impl Catalogue for Sandbox {
    async fn tables(&self) -> Result<Vec<TableName>, StoreError> {
        let name = |row: &Row<'_>| Ok(TableName(vec!["dbo".into(), row.get(0)?]));
        self.blocking(move |_, connection| rows(connection, TABLES, [], name)).await
    }

    async fn columns(&self, table: &TableName) -> Result<Vec<(ColumnName, Kind)>, StoreError> {
        let table = table.bare().to_owned();
        self.blocking(move |_, connection| {
            let sql = "SELECT name, type FROM pragma_table_info(?1)";
            let columns = rows(connection, sql, [&table], |row| <(String, String)>::try_from(row))?;
            let column = |(name, declared): (String, String)| {
                Ok((ColumnName(name.clone()), kind(connection, &table, &name, &declared)?))
            };
            columns.into_iter().map(column).collect()
        })
        .await
    }

    async fn survey(&self, table: &TableName) -> Result<Survey, StoreError> {
        let table = table.bare().to_owned();
        self.blocking(move |_, connection| {
            let index = |row: &Row<'_>| Ok((row.get::<_, String>(0)?, row.get(1)?, row.get(2)?));
            let trigger =
                |row: &Row<'_>| Ok(Trigger { name: row.get(0)?, instead_of: row.get(1)? });
            Ok(Survey {
                is_view: connection.prepare(VIEW)?.exists([&table])?,
                indexes: Index::group(&rows(connection, INDEXES, [&table], index)?),
                triggers: rows(connection, TRIGGERS, [&table], trigger)?,
            })
        })
        .await
    }

    async fn select(&self, selects: &[Select]) -> Result<Selected, StoreError> {
        let selects = selects.to_vec();
        self.blocking(move |_, connection| select::run(connection, &selects)).await
    }

    async fn clock(&self) -> Result<DateTime<FixedOffset>, StoreError> {
        self.tables().await.map(|_| self.now())
    }

    fn index_statement(&self, table: &TableName, key: &ColumnName, _: &[&ColumnName]) -> String {
        let name = quote(&format!("IX_lockdesk_{}_{}", table.bare(), key.0));
        format!("CREATE INDEX {name} ON {} ({});", quote(table.bare()), quote(&key.0))
    }

    fn grant_statement(&self, _: &str, _: &TableName) -> Option<String> {
        None
    }
}
