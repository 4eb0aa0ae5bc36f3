//! The narrow interface to a database, and its two implementations.
//!
//! A store fetches facts and carries out warrants. It judges nothing.

mod access;
mod catalogue;
pub(crate) mod entries;
mod entry;
pub mod sandbox;
mod select;
pub mod sqlserver;
mod template;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;

pub use self::access::{Access, Audit, Right, Role};
pub use self::catalogue::{Catalogue, Index, Kind, Survey, Trigger};
pub use self::entry::{Action, Entry, Outcome, Search, Signature};
pub use self::select::{Bound, Filter, MOST_VALUES, Output, Rows, Select, Selected, Value};
use crate::config::{ColumnName, TableName};
use crate::lock::{Reading, Warrant};
use crate::text::clip;

/// The most locks that one call may name or delete.
pub const BATCH: usize = 100;

/// A database with a lock table.
///
/// Where the shared audit table is installed, each change is recorded there in the same
/// transaction. No change is begun after its entry's `not_after`.
///
/// Calls may overlap, and a call may be dropped halfway without harm to the next.
#[async_trait]
pub trait Store: Send + Sync {
    /// Reads the clock, the locks and their keeps.
    async fn read(&self, scope: Scope<'_>) -> Result<Fetched, StoreError>;

    /// Deletes each row that is still as its warrant says, and answers for each, in order.
    /// The orders are one batch: they share their ground, reason and deadline.
    async fn release(&self, orders: &[(Warrant, Entry)]) -> Vec<Answer>;

    /// Carries out a restore, a keep or the end of one.
    async fn amend(&self, entry: &Entry) -> Answer;

    /// Entries of the shared audit table, newest first. Without the table there are none.
    async fn history(&self, search: &Search) -> Result<Vec<Entry>, StoreError>;

    /// The script that installs the shared audit table, where a script is needed.
    async fn setup_script(&self) -> Result<Option<String>, StoreError>;
}

/// One database by its two faces.
#[derive(Clone)]
pub struct Database {
    /// The locks.
    pub store: Arc<dyn Store>,
    /// Everything else.
    pub catalogue: Arc<dyn Catalogue>,
}

impl<T: Store + Catalogue + 'static> From<T> for Database {
    fn from(database: T) -> Self {
        let database = Arc::new(database);
        Self { store: database.clone(), catalogue: database }
    }
}

/// Which locks to read.
#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// All of them.
    All,
    /// Those on these documents, one to [`BATCH`] of them, with their whole rows.
    Named(&'a [String]),
}

/// Every column of a lock's row, by name, in a form from which its store can put it back.
pub type WholeRow = serde_json::Map<String, serde_json::Value>;

/// The answer to [`Store::read`].
#[derive(Clone, Debug)]
pub struct Fetched {
    /// The facts.
    pub reading: Reading,
    /// The whole rows of [named](Scope::Named) locks, by their [ids](crate::lock::LockRow::id).
    pub whole_rows: HashMap<u64, WholeRow>,
    /// Who the server takes us for.
    pub access: Access,
}

/// What became of one change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// This call made it.
    Done,
    /// The document has no lock.
    Gone,
    /// The document has another lock now.
    Replaced,
    /// Somebody has kept the lock since it was judged.
    Kept,
    /// Nothing was changed.
    Failed(StoreError),
    /// It may or may not have been made.
    Unknown(StoreError),
}

impl Answer {
    fn survived() -> Self {
        let text = "The row is still there: a trigger on the lock table keeps it.";
        Self::Failed(Fault::Server.saying(text))
    }

    fn several() -> Self {
        let text = "Several rows are this lock, so none was deleted. Map a unique key.";
        Self::Failed(Fault::Mapping.saying(text))
    }

    fn out_of_time() -> Self {
        let text = "The batch ran out of time before it reached this lock. Try again.";
        Self::Failed(Fault::Server.saying(text))
    }
}

/// What went wrong, in one sentence with the cause and the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct StoreError {
    /// Its kind.
    pub fault: Fault,
    /// The sentence. It may hold text from the server, and never holds a secret.
    pub message: String,
}

impl StoreError {
    /// The same error, as the reason why a table can't be read.
    #[must_use]
    pub fn about(self, table: &TableName) -> Self {
        Self { message: format!("{table} can't be read. {self}"), ..self }
    }
}

/// The kinds of error that callers treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The server can't be reached, or the connection broke.
    Unreachable,
    /// The server was reached, but TLS could not be agreed.
    Tls,
    /// The login was refused. Trying again could lock the account.
    Login,
    /// The login was accepted, but the database can't be opened.
    Database,
    /// A call outlasted its deadline.
    Timeout,
    /// The login lacks a right, or the database is read-only.
    Denied,
    /// A table or column is not as configured.
    Mapping,
    /// Any other error of the database's.
    Server,
}

impl Fault {
    /// An error of this kind.
    pub fn saying(self, message: impl Into<String>) -> StoreError {
        StoreError { fault: self, message: message.into() }
    }

    /// Whether there is no connection, as opposed to one statement having failed.
    pub fn is_connection(self) -> bool {
        matches!(self, Self::Unreachable | Self::Tls | Self::Login | Self::Database)
    }
}

/// The error for a value that is no time. It could be a sign of life, so it is never passed over.
pub fn not_a_time(column: &ColumnName, value: &str) -> StoreError {
    Fault::Mapping.saying(format!(
        "{column} holds \"{}\" where a time such as 2026-03-02 08:15:00 belongs.",
        clip(value, 40)
    ))
}

fn needs_warrant() -> StoreError {
    Fault::Denied.saying("A release needs a warrant.")
}

/// Binary data as T-SQL writes it.
fn hex_literal(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode_upper(bytes))
}

tokio::task_local! {
    static IN_DRIVER: ();
}

/// For panic hooks: whether the panic is the driver's, which the store turns into an error.
pub fn handles_this_panic() -> bool {
    IN_DRIVER.try_with(|()| ()).is_ok()
}
