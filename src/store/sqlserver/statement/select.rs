//! Plain selects in T-SQL.

use chrono::{NaiveDate, NaiveTime, Timelike};
use minijinja::context;
use tiberius::time::{DateTime, SmallDateTime};
use tiberius::{ColumnData, ToSql};

use super::super::schema::{Column, named, quote, quote_table};
use super::{Statement, TEMPLATES};
use crate::config::{ColumnName, TableName};
use crate::store::select::Dialect;
use crate::store::{Bound, Fault, Kind, Select, StoreError};

/// The days that every type of time can hold.
const DAYS: (Option<NaiveDate>, Option<NaiveDate>) =
    (NaiveDate::from_ymd_opt(1900, 1, 1), NaiveDate::from_ymd_opt(2079, 6, 1));

/// A parameter of a type that the driver sends no Rust type as.
struct Typed(ColumnData<'static>);

impl ToSql for Typed {
    fn to_sql(&self) -> ColumnData<'_> {
        self.0.clone()
    }
}

struct TransactSql<'a> {
    statement: &'a mut Statement,
    table: &'a TableName,
    columns: &'a [Column],
}

impl Statement {
    /// One batch of selects, each with its table's columns.
    pub fn selects<'a>(
        selects: impl IntoIterator<Item = (&'a Select, &'a [Column])>,
    ) -> Result<Self, StoreError> {
        let (mut statement, mut texts) = (Self::default(), Vec::new());
        for (select, columns) in selects {
            let mut dialect =
                TransactSql { statement: &mut statement, table: &select.table, columns };
            texts.push(select.render(&mut dialect)?);
        }
        statement.render("select.sql", context! { selects => texts })
    }
}

impl<'a> TransactSql<'a> {
    fn find(&self, name: &ColumnName) -> Result<&'a Column, StoreError> {
        named(self.table, self.columns, "it", name)
    }
}

impl Dialect for TransactSql<'_> {
    fn table(&self) -> String {
        quote_table(self.table)
    }

    fn column(&self, column: &ColumnName) -> Result<String, StoreError> {
        Ok(format!("t.{}", quote(&self.find(column)?.raw_name)))
    }

    /// Text is always `nvarchar`: the driver can't decode `varchar` under CP437 or CP850.
    fn readable(&self, column: &ColumnName, expression: String) -> Result<String, StoreError> {
        let column = self.find(column)?;
        let is_native = column.kind() == Kind::Time || column.is_integer();
        Ok(if is_native { expression } else { format!("CAST({expression} AS nvarchar(400))") })
    }

    fn bound(&mut self, name: &ColumnName, bound: Bound, _: bool) -> Result<String, StoreError> {
        let column = self.find(name)?;
        let at = match bound {
            Bound::Number(number) => return Ok(self.statement.bind(number)),
            Bound::Time(_) if column.kind() != Kind::Time => {
                return Err(Fault::Mapping.saying(format!(
                    "{}.{name} is of type {}, not a date with a time: map another column.",
                    self.table, column.type_name
                )));
            }
            Bound::Time(at) if column.zoned => at.naive_utc(),
            Bound::Time(at) => at.naive_local(),
        };
        let midnight = |day: Option<NaiveDate>| day.map_or(at, |day| day.and_time(NaiveTime::MIN));
        let at = at.max(midnight(DAYS.0)).min(midnight(DAYS.1));
        // The server seeks in an index only if the bound has the column's own type.
        let (days, seconds) = ((at - midnight(DAYS.0)).num_days(), at.num_seconds_from_midnight());
        Ok(match &*column.type_name {
            "datetime" => {
                let at = DateTime::new(days as i32, seconds * 300);
                self.statement.bind(Typed(ColumnData::DateTime(Some(at))))
            }
            "smalldatetime" => {
                let at = SmallDateTime::new(days as u16, (seconds / 60) as u16);
                self.statement.bind(Typed(ColumnData::SmallDateTime(Some(at))))
            }
            "datetimeoffset" => self.statement.bind(at.and_utc().fixed_offset()),
            _ => self.statement.bind(at),
        })
    }

    fn among(&mut self, column: &ColumnName, values: &[String]) -> Result<String, StoreError> {
        // A word would become NULL here, and no row is then found to be outside the list.
        let is_integer = self.find(column)?.is_integer();
        let values = Vec::from_iter(
            values.iter().filter(|v| !is_integer || v.trim().parse::<i64>().is_ok()).cloned(),
        );
        if values.is_empty() {
            return Ok("1 = 0".into());
        }
        let context =
            context! { column => self.find(column)?, values => self.statement.bind_all(&values) };
        TEMPLATES.render("among.sql", context)
    }

    fn limit(&self, rows: u32) -> (String, String) {
        (format!("TOP ({rows}) "), String::new())
    }
}
