//! Which tables are meant, and which columns hold the locks.

use super::section::Section;
use super::{ColumnName, ConfigError, ContextMapping, LogMapping, TableName};

/// Every table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// The lock table.
    pub locks: LockMapping,
    /// The session log, unless there is none.
    pub sessions: Option<LogMapping>,
    /// The optional tables.
    pub context: ContextMapping,
    /// The schema of the shared audit table, and the prefix of its roles. A plain word.
    pub audit_schema: String,
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            locks: LockMapping::default(),
            sessions: Some(LogMapping::default()),
            context: ContextMapping::default(),
            audit_schema: "lockdesk".into(),
        }
    }
}

impl Mapping {
    /// Whether any table names people by their id.
    pub fn has_user_ids(&self) -> bool {
        let traces = self.context.traces().filter_map(|traces| traces.who.as_ref());
        let log = self.sessions.iter().map(|log| &log.who);
        traces.chain(log).chain([&self.locks.who]).any(Who::is_id)
    }
}

/// The column that says whose a row is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Who {
    /// It holds their login.
    Login(ColumnName),
    /// It holds their id in the table of people.
    UserId(ColumnName),
}

impl Default for Who {
    fn default() -> Self {
        Self::Login(ColumnName("LOGIN".into()))
    }
}

impl Who {
    /// The column.
    pub fn column(&self) -> &ColumnName {
        let (Self::Login(column) | Self::UserId(column)) = self;
        column
    }

    /// Whether it holds ids.
    pub fn is_id(&self) -> bool {
        matches!(self, Self::UserId(_))
    }

    /// The key that maps it.
    pub fn key(&self) -> &'static str {
        if self.is_id() { "user_id" } else { "login" }
    }

    pub(super) fn from_section(section: Section<'_>) -> Result<Option<Self>, ConfigError> {
        match (section.column("login")?, section.column("user_id")?) {
            (Some(_), Some(_)) => Err(section.error("user_id", "stands in for `login`. Keep one.")),
            (login, id) => Ok(login.map(Self::Login).or(id.map(Self::UserId))),
        }
    }
}

/// The lock table's columns. Its zone and its lifetime are among the [rules](crate::lock::Rules).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LockMapping {
    /// The table.
    pub table: TableName,
    /// The document.
    pub key: ColumnName,
    /// Who holds the lock.
    pub who: Who,
    /// When it was taken.
    pub since: ColumnName,
    /// When its lease runs out.
    pub expires: Option<ColumnName>,
    /// The id of its own session.
    pub session: Option<ColumnName>,
}

impl Default for LockMapping {
    fn default() -> Self {
        Self {
            table: TableName(vec!["dbo".into(), "_edit".into()]),
            key: ColumnName("REFNO".into()),
            who: Who::default(),
            since: ColumnName("KIEDY".into()),
            expires: None,
            session: None,
        }
    }
}

impl LockMapping {
    pub(super) fn from_section(section: Section<'_>) -> Result<Self, ConfigError> {
        let section = section.allow(&[
            "table", "key", "login", "user_id", "since", "expires", "session", "lifetime",
            "timezone",
        ])?;
        let default = Self::default();
        let mapping = Self {
            table: section.parsed("table", str::parse)?.unwrap_or(default.table),
            key: section.column("key")?.unwrap_or(default.key),
            who: Who::from_section(section)?.unwrap_or(default.who),
            since: section.column("since")?.unwrap_or(default.since),
            expires: section.column("expires")?,
            session: section.column("session")?,
        };
        if mapping.expires.as_ref().is_some_and(|expires| expires.is(&mapping.since.0)) {
            let fault = "is the same column as `since`, so every lock would count as expired.";
            return Err(section.error("expires", fault));
        }
        Ok(mapping)
    }
}
