//! A statement's results, and their values read without a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::vec;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime};
use futures_util::TryStreamExt;
use tiberius::error::Error;
use tiberius::{ColumnData, FromSql, QueryItem, Row, ToSql};

use super::connect::Client;
use super::errors;
use super::statement::Statement;
use crate::lock::{Instant, Stamp, Time};
use crate::store::{Fault, IN_DRIVER, StoreError, Value, hex_literal};

/// The severity from which the server closes the connection.
const FATAL: u8 = 20;

pub(super) fn unexpected() -> StoreError {
    Fault::Unreachable.saying("The server's answer was garbled.")
}

/// As much of a reply as arrived.
#[derive(Default)]
pub(super) struct Reply {
    /// Each result, under the name of its first column.
    sets: Vec<(String, Vec<Row>)>,
    pub error: Option<StoreError>,
    /// Whether the server finished the batch, with or without an error.
    pub ended: bool,
}

impl Reply {
    /// Sends a statement and drains the stream: a server error shows only at its end.
    pub async fn receive(&mut self, client: &mut Client, statement: Statement) {
        let drained = self.drain(client, statement).await;
        self.ended = match &drained {
            Ok(()) => true,
            Err(Error::Server(error)) => error.class() < FATAL,
            Err(_) => false,
        };
        self.error = drained.err().as_ref().map(errors::from_call);
    }

    async fn drain(&mut self, client: &mut Client, statement: Statement) -> Result<(), Error> {
        let params: Vec<&dyn ToSql> = statement.params.iter().map(|param| &**param).collect();
        let mut stream = client.query(statement.sql, &params).await?;
        while let Some(item) = stream.try_next().await? {
            match (item, self.sets.last_mut()) {
                (QueryItem::Metadata(set), _) => {
                    let name = set.columns().first().map_or("", |column| column.name());
                    self.sets.push((name.into(), Vec::new()));
                }
                (QueryItem::Row(row), Some((_, rows))) => rows.push(row),
                (QueryItem::Row(_), None) => {}
            }
        }
        Ok(())
    }

    /// The results of a statement that ran whole.
    pub fn complete<const N: usize>(self) -> Result<[Vec<Row>; N], StoreError> {
        self.all()?.try_into().map_err(|_| unexpected())
    }

    /// The same, however many they are.
    pub fn all(self) -> Result<Vec<Vec<Row>>, StoreError> {
        self.error.map_or_else(|| Ok(self.sets.into_iter().map(|(_, rows)| rows).collect()), Err)
    }

    /// The last result whose first column has this name.
    pub fn take(&mut self, first_column: &str) -> Option<Vec<Row>> {
        let index = self.sets.iter().rposition(|(name, _)| name == first_column)?;
        Some(self.sets.remove(index).1)
    }
}

/// Reads every row of a result.
pub(super) fn each<T>(
    rows: Vec<Row>,
    mut read: impl FnMut(&mut Fields) -> Result<T, StoreError>,
) -> Result<Vec<T>, StoreError> {
    rows.into_iter().map(|row| read(&mut row.into())).collect()
}

/// One row's values, taken from left to right.
pub(super) struct Fields(vec::IntoIter<ColumnData<'static>>);

impl From<Row> for Fields {
    fn from(row: Row) -> Self {
        Self(row.into_iter())
    }
}

impl Fields {
    /// The only row of a result.
    pub fn only(rows: Vec<Row>) -> Result<Self, StoreError> {
        let [row]: [Row; 1] = rows.try_into().map_err(|_| unexpected())?;
        Ok(row.into())
    }

    pub fn text(&mut self) -> Result<Option<String>, StoreError> {
        match self.0.next() {
            Some(ColumnData::String(text)) => Ok(text.map(Into::into)),
            _ => Err(unexpected()),
        }
    }

    /// Text that is empty where it is missing.
    pub fn word(&mut self) -> Result<String, StoreError> {
        Ok(self.text()?.unwrap_or_default())
    }

    pub fn flag(&mut self) -> Result<bool, StoreError> {
        Ok(self.int()? == Some(1))
    }

    pub fn stamp(&mut self) -> Result<Option<Stamp>, StoreError> {
        Ok(self.text()?.map(Stamp))
    }

    pub fn int(&mut self) -> Result<Option<i32>, StoreError> {
        match self.0.next() {
            Some(ColumnData::I32(number)) => Ok(number),
            _ => Err(unexpected()),
        }
    }

    /// A `datetime2` that holds UTC.
    pub fn instant(&mut self) -> Result<Option<Instant>, StoreError> {
        match self.value()? {
            Value::Null => Ok(None),
            Value::Time(Time::Wall(utc)) => Ok(Some(utc.and_utc())),
            _ => Err(unexpected()),
        }
    }

    /// A value of a plain select.
    pub fn value(&mut self) -> Result<Value, StoreError> {
        let value = match self.0.next().ok_or_else(unexpected)? {
            ColumnData::String(text) => text.map(|text| Value::Text(text.into())),
            ColumnData::Bit(bit) => bit.map(|bit| Value::Number(bit.into())),
            ColumnData::U8(number) => number.map(|number| Value::Number(number.into())),
            ColumnData::I16(number) => number.map(|number| Value::Number(number.into())),
            ColumnData::I32(number) => number.map(|number| Value::Number(number.into())),
            ColumnData::I64(number) => number.map(Value::Number),
            time => time_of(&time)?.map(Value::Time),
        };
        Ok(value.unwrap_or_default())
    }

    /// A time in UTC, followed by the server's offset in minutes.
    pub fn clock(&mut self) -> Result<DateTime<FixedOffset>, StoreError> {
        let (utc, minutes) = (self.instant()?, self.int()?);
        let offset = minutes.and_then(|minutes| FixedOffset::east_opt(minutes.checked_mul(60)?));
        utc.zip(offset).map(|(utc, offset)| utc.with_timezone(&offset)).ok_or_else(unexpected)
    }

    /// A value of a whole row, as text that T-SQL reads back exactly.
    pub fn any(&mut self) -> Result<Option<String>, StoreError> {
        match self.0.next() {
            Some(ColumnData::String(text)) => Ok(text.map(Into::into)),
            Some(ColumnData::Binary(bytes)) => Ok(bytes.as_deref().map(hex_literal)),
            Some(ColumnData::F32(number)) => Ok(number.map(|number| format!("{number:?}"))),
            Some(ColumnData::F64(number)) => Ok(number.map(|number| format!("{number:?}"))),
            _ => Err(unexpected()),
        }
    }
}

/// The driver's conversions panic on a time that is out of range, as in a corrupt reply.
fn time_of(value: &ColumnData<'static>) -> Result<Option<Time>, StoreError> {
    let convert = || match value {
        ColumnData::DateTimeOffset(_) => {
            DateTime::<FixedOffset>::from_sql(value).map(|at| at.map(|at| Time::Exact(at.to_utc())))
        }
        _ => NaiveDateTime::from_sql(value).map(|wall| wall.map(Time::Wall)),
    };
    let is_in_range = |time: &Option<Time>| match time {
        Some(Time::Wall(wall)) => (1..=9999).contains(&wall.year()),
        Some(Time::Exact(at)) => (1..=9999).contains(&at.year()),
        None => true,
    };
    let converted = IN_DRIVER.sync_scope((), || catch_unwind(AssertUnwindSafe(convert)));
    converted.ok().and_then(Result::ok).filter(is_in_range).ok_or_else(unexpected)
}
