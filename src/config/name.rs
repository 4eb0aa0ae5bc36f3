//! The names of tables and columns.

use std::fmt;
use std::str::FromStr;

/// The longest name that SQL Server has.
const MAX_NAME: usize = 128;

/// A column's name, unquoted. Each store quotes it in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnName(pub String);

impl ColumnName {
    /// Whether `name` is this column's, in any letter case.
    pub fn is(&self, name: &str) -> bool {
        self.0.to_lowercase() == name.to_lowercase()
    }
}

impl FromStr for ColumnName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match split_name(text).as_deref() {
            Some([name]) => Ok(Self(name.clone())),
            _ => Err("must be one column's name, in [brackets] if it holds a dot.".into()),
        }
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_part(f, &self.0)
    }
}

/// A table's name in up to three unquoted parts: database, schema and table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TableName(pub Vec<String>);

impl TableName {
    /// One spelling for all that name this table: in lower case, with `dbo` where no schema is given.
    pub fn canonical(&self) -> String {
        format!("{}{self}", if self.0.len() == 1 { "dbo." } else { "" }).to_lowercase()
    }

    /// The last part, without database or schema.
    pub fn bare(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }
}

impl FromStr for TableName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        split_name(text).filter(|parts| parts.len() <= 3).map(Self).ok_or_else(|| {
            "must be a table's name, such as dbo._edit or [Other db].dbo._edit.".into()
        })
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, part) in self.0.iter().enumerate() {
            f.write_str(if i == 0 { "" } else { "." })?;
            write_part(f, part)?;
        }
        Ok(())
    }
}

/// Writes a name so that [`split_name`] reads it back.
fn write_part(f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
    if name.contains(['.', '[', ' ']) {
        write!(f, "[{}]", name.replace(']', "]]"))
    } else {
        f.write_str(name)
    }
}

/// Splits `a.[b.c]` at its dots and takes the brackets off, as SQL Server does.
fn split_name(text: &str) -> Option<Vec<String>> {
    let mut parts = Vec::new();
    let mut rest = text.trim();
    loop {
        let (part, after) = match rest.strip_prefix('[') {
            Some(quoted) => super::ado::unquote(quoted, ']')?,
            None => {
                let (part, after) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
                (part.trim().to_owned(), after)
            }
        };
        if part.is_empty() || part.chars().count() > MAX_NAME || part.contains(char::is_control) {
            return None;
        }
        parts.push(part);
        if after.is_empty() {
            return Some(parts);
        }
        rest = after.strip_prefix('.')?;
    }
}
