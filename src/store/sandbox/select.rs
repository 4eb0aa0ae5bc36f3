//! Plain selects in SQLite's dialect.

use std::time::Instant;

use chrono::TimeDelta;
use minijinja::context;
use rusqlite::types::{self, ValueRef};
use rusqlite::{Connection, OptionalExtension, Row, params_from_iter};
use serde_json::json;

use super::catalogue::rows;
use super::tables::{TEMPLATES, text_at};
use crate::config::ColumnName;
use crate::lock::Time;
use crate::store::entries::{quote, text_of};
use crate::store::select::Dialect;
use crate::store::{Bound, Select, Selected, StoreError, Value, not_a_time};

/// Times with offsets are compared as text, so their bounds are wider by the largest offsets.
const ANY_OFFSET: TimeDelta = TimeDelta::hours(26);

struct Sqlite<'a> {
    connection: &'a Connection,
    select: &'a Select,
    params: Vec<types::Value>,
}

pub(super) fn run(connection: &mut Connection, selects: &[Select]) -> Result<Selected, StoreError> {
    let (began, snapshot) = (Instant::now(), connection.transaction()?);
    let fetch = |select: &Select| {
        let mut dialect = Sqlite { connection: &snapshot, select, params: Vec::new() };
        let sql = select.render(&mut dialect)?;
        let values = |row: &Row<'_>| {
            let mut values = Vec::with_capacity(select.outputs.len());
            for index in 0..select.outputs.len() {
                values.push(match row.get_ref(index)? {
                    ValueRef::Integer(number) => Value::Number(number),
                    other => text_of(other).map_or(Value::Null, |text| Value::Text(text.into())),
                });
            }
            Ok(values)
        };
        rows(&snapshot, &sql, params_from_iter(dialect.params), values)
    };
    Ok(Selected {
        sets: selects.iter().map(fetch).collect::<Result<_, _>>()?,
        busy: began.elapsed(),
    })
}

impl Sqlite<'_> {
    fn bind(&mut self, value: impl Into<types::Value>) -> String {
        self.params.push(value.into());
        format!("?{}", self.params.len())
    }

    /// A column has no type here, so its first value shows how it holds times.
    fn first_time(&self, name: &ColumnName) -> Result<Option<Time>, StoreError> {
        let (table, column) = (self.table(), self.column(name)?);
        let sql = format!("SELECT {column} FROM {table} AS t WHERE {column} <> '' LIMIT 1");
        let first = self.connection.prepare_cached(&sql)?.query_row([], |row| text_at(row, 0));
        let parse = |text: String| Time::parse(&text).ok_or_else(|| not_a_time(name, &text));
        first.optional()?.flatten().map(parse).transpose()
    }
}

impl Dialect for Sqlite<'_> {
    fn table(&self) -> String {
        quote(self.select.table.bare())
    }

    fn column(&self, column: &ColumnName) -> Result<String, StoreError> {
        Ok(format!("t.{}", quote(&column.0)))
    }

    fn readable(&self, _: &ColumnName, expression: String) -> Result<String, StoreError> {
        Ok(expression)
    }

    fn bound(
        &mut self,
        column: &ColumnName,
        bound: Bound,
        is_upper: bool,
    ) -> Result<String, StoreError> {
        let at = match bound {
            Bound::Number(number) => return Ok(self.bind(number)),
            Bound::Time(at) => at.naive_local(),
        };
        // A space sorts before a T, so a bound has the one that lets more through.
        Ok(match (self.first_time(column)?, is_upper) {
            (Some(Time::Exact(_)), false) => self.bind((at - ANY_OFFSET).format("%F").to_string()),
            (Some(Time::Exact(_)), true) => {
                self.bind((at + ANY_OFFSET).format("%FT%T").to_string())
            }
            (_, false) => self.bind(at.format("%F %T").to_string()),
            (_, true) => self.bind(at.format("%FT%T").to_string()),
        })
    }

    fn among(&mut self, column: &ColumnName, values: &[String]) -> Result<String, StoreError> {
        let context = context! {
            column => self.column(column)?,
            values => self.bind(json!(values).to_string()),
            folded => values.iter().any(|value| value.contains(char::is_alphabetic)),
        };
        TEMPLATES.render("among.sql", context)
    }

    fn limit(&self, rows: u32) -> (String, String) {
        (String::new(), format!("\nLIMIT {rows}"))
    }
}
