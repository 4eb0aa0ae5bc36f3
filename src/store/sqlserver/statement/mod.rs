//! The statement files, rendered with their parameters.

mod audit;

use std::sync::LazyLock;

use chrono::{FixedOffset, TimeDelta};
use minijinja::{Value, context};
use tiberius::ToSql;

pub(super) use self::audit::{Ledger, VERSION, setup_script};
use super::schema::{Column, LockTable, LogTable, named, quote, quote_table};
use crate::config::TableName;
use crate::lock::Rules;
use crate::store::template::{Templates, templates};
use crate::store::{Lookup, Scope, StoreError};

static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    templates!("sqlserver":
        "parts.sql", "sessions.sql", "release_body.sql", "restore_body.sql",
        "describe.sql", "ledger.sql", "read.sql", "history.sql", "tables.sql", "survey.sql", "lookup.sql",
        "release.sql", "restore.sql", "keep.sql", "setup.sql",
    )
});

/// One batch of T-SQL, and the values of its parameters.
#[derive(Default)]
pub(super) struct Statement {
    pub name: &'static str,
    pub sql: String,
    /// Whether it can change anything.
    pub writes: bool,
    pub params: Vec<Box<dyn ToSql>>,
}

/// How to read the session log.
pub(super) struct LogRead {
    pub table: LogTable,
    /// The present offset of the application's zone.
    pub offset: FixedOffset,
}

impl Statement {
    pub fn tables() -> Result<Self, StoreError> {
        Self::default().render("tables.sql", context! {})
    }

    pub fn describe(table: &TableName, audit_schema: &str) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let schema_name = statement.bind(audit_schema.to_owned());
        let context = context! { schema_name, ..statement.about(table) };
        statement.render("describe.sql", context)
    }

    pub fn survey(table: &TableName) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let context = statement.about(table);
        statement.render("survey.sql", context)
    }

    pub fn lookup(lookup: Lookup<'_>, columns: &[Column]) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let find = |name| named(lookup.table, columns, "it", name);
        let (filter, values) = lookup.filter.unzip();
        let context = context! {
            table => quote_table(lookup.table),
            columns => lookup.columns.iter().copied().map(find).collect::<Result<Vec<_>, _>>()?,
            filter => filter.map(find).transpose()?,
            values => statement.bind_all(values.unwrap_or_default()),
            last_by => lookup.last_by.map(find).transpose()?,
            limit => lookup.limit,
        };
        statement.render("lookup.sql", context)
    }

    fn about(&mut self, table: &TableName) -> Value {
        let catalogue = match &table.0[..] {
            [database, _, _] => format!("{}.sys", quote(database)),
            _ => "sys".into(),
        };
        context! { catalogue, name => self.bind(quote_table(table)) }
    }

    pub fn read(
        locks: &LockTable,
        ledger: Ledger<'_>,
        scope: Scope<'_>,
        rules: &Rules,
        log: Option<&LogRead>,
    ) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let keys = match scope {
            Scope::All => Vec::new(),
            Scope::Named(keys) => statement.bind_all(keys),
        };
        let seconds = |span: TimeDelta| i32::try_from(span.num_seconds() + 1).unwrap_or(i32::MAX);
        let log = log.map(|LogRead { table, offset }| {
            let offset = if table.activity_is_zoned() { 0 } else { offset.local_minus_utc() };
            context! {
                log => table,
                reach => statement.bind(seconds(rules.reach())),
                slack => statement.bind(seconds(Rules::ZONE_SLACK)),
                offset => statement.bind(offset),
                sign_outs => statement.bind_all(&table.sign_outs),
            }
        });
        let schema = ledger.readable.then(|| ledger.schema());
        let schema_name = (!ledger.exists).then(|| statement.bind(ledger.name().to_owned()));
        let most = rules.most_locks;
        let context =
            context! { locks, keys, most, schema, schema_name, ..log.unwrap_or(context! {}) };
        statement.render("read.sql", context)
    }

    /// Adds a parameter and returns its name.
    pub fn bind(&mut self, value: impl ToSql + 'static) -> String {
        self.params.push(Box::new(value));
        format!("@P{}", self.params.len())
    }

    /// The driver sends a missing value without a type, which not every server takes.
    fn bind_or_null(&mut self, value: Option<impl ToSql + 'static>) -> String {
        value.map_or_else(|| "NULL".into(), |value| self.bind(value))
    }

    fn bind_all(&mut self, values: &[String]) -> Vec<String> {
        values.iter().map(|value| self.bind(value.clone())).collect()
    }

    pub fn render(self, name: &'static str, context: Value) -> Result<Self, StoreError> {
        Ok(Self { name, sql: TEMPLATES.render(name, context)?, ..self })
    }
}

#[cfg(test)]
mod tests;
