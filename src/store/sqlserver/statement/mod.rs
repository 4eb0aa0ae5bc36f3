//! The statement files, rendered with their parameters.

mod audit;
mod select;

use std::sync::LazyLock;

use minijinja::{Value, context};
use tiberius::ToSql;

pub(super) use self::audit::{Ledger, VERSION, setup_script};
use super::schema::{LockTable, quote, quote_table};
use crate::config::TableName;
use crate::lock::Rules;
use crate::store::template::{Templates, templates};
use crate::store::{Scope, StoreError};

static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    templates!("sqlserver":
        "parts.sql", "among.sql", "release_body.sql", "restore_body.sql",
        "describe.sql", "ledger.sql", "read.sql", "history.sql", "tables.sql", "survey.sql", "select.sql",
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

    fn about(&mut self, table: &TableName) -> Value {
        let catalogue = match &table.0[..] {
            [database, _, _] => format!("{}.sys", quote(database)),
            _ => "sys".into(),
        };
        context! { catalogue, name => self.bind(quote_table(table)) }
    }

    pub fn read(
        locks: &LockTable,
        ledger: &Ledger<'_>,
        scope: Scope<'_>,
        rules: &Rules,
    ) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let keys = match scope {
            Scope::All => Vec::new(),
            Scope::Named(keys) => statement.bind_all(keys),
        };
        let schema = ledger.readable.then(|| ledger.schema());
        let schema_name = (!ledger.exists).then(|| statement.bind(ledger.name().to_owned()));
        let most = rules.most_locks;
        statement.render("read.sql", context! { locks, keys, most, schema, schema_name })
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
