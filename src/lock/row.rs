//! A row of the lock table.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::Stamp;

/// What identifies a lock. Another login or time on the same document is another lock.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LockRow {
    /// The document's REFNO, as text whatever the column's type.
    pub key: String,
    /// Who holds it, as the table has it.
    pub login: Option<String>,
    /// When it was taken.
    pub since: Option<Stamp>,
    /// When its lease runs out, in lock tables that hold leases.
    pub expires: Option<Stamp>,
    /// The id of its own session, in lock tables that name it.
    pub session: Option<Box<str>>,
    /// The holder's login, where the table has only their id.
    pub resolved_login: Option<Box<str>>,
}

impl LockRow {
    /// Whether both rows are one lock. A renewed lease is still the same lock.
    pub fn is_same_lock(&self, other: &Self) -> bool {
        self.key == other.key && self.login == other.login && self.since == other.since
    }

    /// A number that is the same for rows that are [one lock](Self::is_same_lock).
    pub fn id(&self) -> u64 {
        FixedState::default().hash_one((&self.key, &self.login, &self.since))
    }

    /// The id of its own session as its [key](holder_key), unless it is missing or a placeholder.
    pub fn session_id(&self) -> Option<String> {
        let id = holder_key(self.session.as_deref()?.trim());
        id.contains(|c| c != '0' && c != '-').then_some(id)
    }

    /// The holder's login, for scripts and records.
    pub fn shown_login(&self) -> Option<&str> {
        self.resolved_login.as_deref().or(self.login.as_deref())
    }

    /// The login without padding, unless it is missing or blank.
    pub fn holder(&self) -> Option<&str> {
        let login = self.shown_login()?.trim_end_matches(' ');
        (!login.is_empty()).then_some(login)
    }

    /// What an operator types to override this lock: its login, or its REFNO if it has none.
    pub fn override_word(&self) -> &str {
        self.holder().unwrap_or(&self.key)
    }
}

/// A login as SQL Server's usual collations compare it: case and trailing spaces don't count.
pub fn holder_key(login: &str) -> String {
    login.trim_end_matches(' ').to_lowercase()
}

/// A typed REFNO without leading zeros or a GUID's braces.
pub fn plain_key(typed: &str) -> String {
    match typed.parse::<i128>() {
        Ok(number) => number.to_string(),
        Err(_) => typed.trim_matches(['{', '}']).into(),
    }
}
