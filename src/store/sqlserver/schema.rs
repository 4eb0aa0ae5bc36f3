//! The mapped tables, checked against the catalogue and quoted for the statement files.

use serde::Serialize;

use super::reply::Fields;
use crate::config::{ColumnName, LockMapping, TableName};
use crate::store::{Fault, Kind, StoreError};

const BINARY: &str = "varbinary(max)";

pub(super) fn quote(name: &str) -> String {
    format!("[{}]", name.replace(']', "]]"))
}

pub(super) fn quote_table(table: &TableName) -> String {
    table.0.iter().map(|part| quote(part)).collect::<Vec<_>>().join(".")
}

/// A column, as the statement files see it.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Column {
    #[serde(skip)]
    pub raw_name: String,
    /// Spliced only for the time types, whose names are matched in [`Self::new`].
    pub type_name: String,
    /// Quoted.
    name: String,
    /// The type that text becomes to be compared with it, if it can be a key.
    cast: Option<&'static str>,
    collation: Option<String>,
    /// Whether its own `=` finds every spelling of a login.
    seekable: bool,
    pub zoned: bool,
    /// How `read.sql` fetches it without loss.
    form: &'static str,
    /// The type in which a restore hands it back.
    parameter: &'static str,
    /// Whether a restore can set it.
    writable: bool,
    identity: bool,
}

impl Column {
    pub fn read(row: &mut Fields) -> Result<Self, StoreError> {
        let column = Self::new(row.word()?, row.word()?, row.text()?);
        let (identity, computed) = (row.flag()?, row.flag()?);
        Ok(Self { identity, writable: column.writable && !computed, ..column })
    }

    pub fn new(raw_name: String, type_name: String, collation: Option<String>) -> Self {
        // A collation's name can't be quoted, so only a plain word is ever spliced.
        let plain = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let collation = collation.filter(plain);
        let (cast, form) = match &*type_name {
            "bigint" | "int" | "smallint" | "tinyint" => (Some("bigint"), "text"),
            "decimal" | "numeric" => (Some("decimal(38, 0)"), "text"),
            "uniqueidentifier" => (Some("uniqueidentifier"), "text"),
            "varchar" | "char" => (Some("varchar(900)"), "text"),
            "nvarchar" | "nchar" => (Some("nvarchar(900)"), "text"),
            "datetime" | "datetime2" | "smalldatetime" | "datetimeoffset" => (None, "token"),
            "money" | "smallmoney" => (None, "money"),
            "float" | "real" | "binary" | "varbinary" | "image" | "timestamp" => (None, "native"),
            _ => (None, "text"),
        };
        let folds_case = |name: &String| name.to_ascii_uppercase().contains("_CI_");
        Self {
            name: quote(&raw_name),
            seekable: cast.is_some() && collation.as_ref().is_none_or(folds_case),
            zoned: type_name == "datetimeoffset",
            parameter: match &*type_name {
                "binary" | "varbinary" | "image" => BINARY,
                "float" | "real" => "float",
                _ => "nvarchar(max)",
            },
            writable: type_name != "timestamp",
            identity: false,
            raw_name,
            type_name,
            cast,
            collation,
            form,
        }
    }

    pub fn is_binary(&self) -> bool {
        self.parameter == BINARY
    }

    /// Whether the driver reads it as a whole number.
    pub fn is_integer(&self) -> bool {
        self.cast == Some("bigint") || self.type_name == "bit"
    }

    pub fn kind(&self) -> Kind {
        match self.cast {
            Some(cast) if cast.contains("char") => Kind::Text,
            Some("uniqueidentifier") => Kind::Guid,
            Some(_) => Kind::Number,
            None if self.is_integer() => Kind::Number,
            None if self.form == "token" => Kind::Time,
            None => Kind::Other,
        }
    }
}

/// Finds a column by its name. `setting` is the configuration's key for it, or for its table.
pub(super) fn named<'a>(
    table: &TableName,
    columns: &'a [Column],
    setting: &str,
    name: &ColumnName,
) -> Result<&'a Column, StoreError> {
    let exact = columns.iter().find(|column| column.raw_name == name.0);
    exact.or_else(|| columns.iter().find(|column| name.is(&column.raw_name))).ok_or_else(|| {
        let names: Vec<_> = columns.iter().map(|column| &*column.raw_name).collect();
        Fault::Mapping.saying(if names.is_empty() {
            format!("There is no table or view {table} that this login may see: check its name, the database and the login's rights.")
        } else {
            format!("{table} has no column {name}: set {setting} to one of {}.", names.join(", "))
        })
    })
}

/// Finds the column that a configuration key names, and checks that its type can serve.
fn find(
    table: &TableName,
    columns: &[Column],
    key: &str,
    name: &ColumnName,
) -> Result<Column, StoreError> {
    let column = named(table, columns, &format!("locks.{key}"), name)?;
    let needs = match key {
        "key" | "login" | "user_id" if column.cast.is_none() => {
            "an integer, text or uniqueidentifier"
        }
        "since" | "expires" if column.kind() != Kind::Time => "a date with a time",
        _ => return Ok(column.clone()),
    };
    Err(Fault::Mapping.saying(format!(
        "{table}.{name} is of type {}, and locks.{key} needs {needs}: map another column.",
        column.type_name
    )))
}

#[derive(Debug, Serialize)]
pub(super) struct LockTable {
    table: String,
    key: Column,
    login: Column,
    since: Column,
    expires: Option<Column>,
    session: Option<Column>,
    columns: Vec<Column>,
}

impl LockTable {
    pub fn new(mapping: &LockMapping, columns: &[Column]) -> Result<Self, StoreError> {
        let find = |key, name| find(&mapping.table, columns, key, name);
        Ok(Self {
            table: quote_table(&mapping.table),
            key: find("key", &mapping.key)?,
            login: find(mapping.who.key(), mapping.who.column())?,
            since: find("since", &mapping.since)?,
            expires: mapping.expires.as_ref().map(|name| find("expires", name)).transpose()?,
            session: mapping.session.as_ref().map(|name| find("session", name)).transpose()?,
            columns: columns.to_vec(),
        })
    }

    pub fn writable(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.writable)
    }

    /// What the installed restore procedure must have been made for.
    pub fn signature(&self) -> String {
        self.writable().map(|column| &*column.name).collect()
    }

    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| &*column.raw_name)
    }
}
