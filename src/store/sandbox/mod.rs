//! The store on a SQLite file, for training, tests and the demo.

mod catalogue;
mod ledger;
mod select;
mod tables;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, FixedOffset, Local};
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use self::ledger::Ledger;
use self::tables::Tables;
use super::entries::add_functions;
use super::{
    Access, Action, Answer, Audit, Entry, Fault, Fetched, Role, Scope, Search, Store, StoreError,
};
use crate::config::Mapping;
use crate::lock::{Keep, Reading, Rules, Warrant};

/// What a sandbox takes for the server's clock.
pub type Clock = Arc<dyn Fn() -> DateTime<FixedOffset> + Send + Sync>;

/// A SQLite database with the same tables as a site's, and times as local text.
#[derive(Clone)]
pub struct Sandbox {
    connection: Arc<Mutex<Connection>>,
    tables: Arc<Tables>,
    ledger: Arc<Ledger>,
    clock: Clock,
}

impl Sandbox {
    /// Opens a file that exists already.
    pub fn open(path: &Path, mapping: &Mapping, rules: &Rules) -> Result<Self, StoreError> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags).map_err(|_| {
            let fault = if path.exists() { "can't be opened" } else { "does not exist" };
            Fault::Mapping.saying(format!("The sandbox {} {fault}.", path.display()))
        })?;
        Self::on(connection, mapping, rules)
    }

    /// An empty database that is gone with the process.
    pub fn in_memory(mapping: &Mapping, rules: &Rules) -> Result<Self, StoreError> {
        Self::on(Connection::open_in_memory()?, mapping, rules)
    }

    fn on(connection: Connection, mapping: &Mapping, rules: &Rules) -> Result<Self, StoreError> {
        connection.busy_timeout(Duration::from_secs(5))?;
        add_functions(&connection)?;
        Ok(Self {
            connection: Arc::new(Mutex::new(connection)),
            tables: Arc::new(Tables::new(mapping, rules)?),
            ledger: Arc::new(Ledger::new(&mapping.audit_schema)),
            clock: Arc::new(|| Local::now().fixed_offset()),
        })
    }

    /// Replaces this machine's clock.
    #[must_use]
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// The time by its clock.
    pub fn now(&self) -> DateTime<FixedOffset> {
        (self.clock)()
    }

    /// Works on the database directly, as the application would.
    pub fn edit<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        Ok(work(&mut self.connection.lock())?)
    }

    /// Adds to the audit table a change that was made by [`Self::edit`], to stage a past.
    pub fn note(&self, entry: &Entry) -> Result<(), StoreError> {
        let mut connection = self.connection.lock();
        let change = self.begin(&mut connection)?;
        self.ledger.record(&change, &[entry], self.now().to_utc())?;
        Ok(change.commit()?)
    }

    /// Runs `work` where it may block.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &mut Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let this = self.clone();
        let task = tokio::task::spawn_blocking(move || work(&this, &mut this.connection.lock()));
        task.await.map_err(|error| Fault::Server.saying(format!("The sandbox failed: {error}")))?
    }

    fn fetch(
        &self,
        connection: &mut Connection,
        keys: Option<&[String]>,
    ) -> Result<Fetched, StoreError> {
        let role =
            if connection.is_readonly(rusqlite::MAIN_DB)? { Role::Viewer } else { Role::Admin };
        let snapshot = connection.transaction()?;
        let (locks, whole_rows) = self.tables.locks(&snapshot, keys)?;
        let clock = self.now();
        Ok(Fetched {
            reading: Reading {
                clock,
                unread: if keys.is_some() { 0 } else { self.tables.unread(&snapshot)? },
                locks,
                keeps: self.ledger.keeps(&snapshot, clock.to_utc())?,
                keeps_unread: false,
            },
            whole_rows,
            access: Access { user: None, role, audit: Audit::Ready },
        })
    }

    /// SQLite has one writer, so nothing changes between the guards and the change.
    fn begin<'a>(&self, connection: &'a mut Connection) -> Result<Transaction<'a>, StoreError> {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.ledger.install(&transaction)?;
        Ok(transaction)
    }

    fn release_now(
        &self,
        connection: &mut Connection,
        orders: &[(Warrant, Entry)],
    ) -> Result<Vec<Answer>, StoreError> {
        let mut batch = self.begin(connection)?;
        let now = self.now().to_utc();
        let keeps = self.ledger.keeps(&batch, now)?;
        let (mut answers, mut done) = (Vec::new(), Vec::new());
        for (warrant, entry) in orders {
            let stops_it = |keep: &Keep| {
                keep.lock.is_same_lock(warrant.row()) && warrant.keep() != Some(&keep.id)
            };
            answers.push(if now >= entry.not_after {
                Answer::out_of_time()
            } else {
                let attempt = batch.savepoint()?;
                match self.tables.delete(&attempt, warrant.row()).unwrap_or_else(Answer::Failed) {
                    Answer::Done if keeps.iter().any(stops_it) => Answer::Kept,
                    Answer::Done => {
                        attempt.commit()?;
                        done.push(entry);
                        Answer::Done
                    }
                    // A trigger has rolled the whole batch back. Later rows would commit unrecorded.
                    Answer::Failed(error) if attempt.is_autocommit() => return Err(error),
                    rolled_back => rolled_back,
                }
            });
        }
        self.ledger.record(&batch, &done, now)?;
        batch.commit()?;
        Ok(answers)
    }

    fn amend_now(&self, connection: &mut Connection, entry: &Entry) -> Result<Answer, StoreError> {
        let (change, now) = (self.begin(connection)?, self.now().to_utc());
        let answer = match entry.action {
            _ if now >= entry.not_after => Answer::out_of_time(),
            Action::Restore => self.tables.restore(&change, &entry.row.key, &entry.whole_row)?,
            Action::Keep | Action::EndKeep => self.tables.confirm(&change, &entry.row)?,
            Action::Release => return Err(super::needs_warrant()),
        };
        if answer == Answer::Done {
            self.ledger.record(&change, &[entry], now)?;
            change.commit()?;
        }
        Ok(answer)
    }
}

#[async_trait]
impl Store for Sandbox {
    async fn read(&self, scope: Scope<'_>) -> Result<Fetched, StoreError> {
        let keys = match scope {
            Scope::All => None,
            Scope::Named(keys) => Some(keys.to_vec()),
        };
        self.blocking(move |this, connection| this.fetch(connection, keys.as_deref())).await
    }

    async fn release(&self, orders: &[(Warrant, Entry)]) -> Vec<Answer> {
        let owned = orders.to_vec();
        let answers = self.blocking(move |this, connection| this.release_now(connection, &owned));
        answers.await.unwrap_or_else(|error| vec![Answer::Failed(error); orders.len()])
    }

    async fn amend(&self, entry: &Entry) -> Answer {
        let entry = entry.clone();
        let answer = self.blocking(move |this, connection| this.amend_now(connection, &entry));
        answer.await.unwrap_or_else(Answer::Failed)
    }

    async fn history(&self, search: &Search) -> Result<Vec<Entry>, StoreError> {
        let search = search.clone();
        self.blocking(move |this, connection| this.ledger.history(connection, &search)).await
    }

    async fn setup_script(&self) -> Result<Option<String>, StoreError> {
        Ok(None)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        // This variant would print the whole statement.
        let text = match &error {
            rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
            _ => error.to_string(),
        };
        let fault = match error.sqlite_error_code() {
            Some(ErrorCode::ReadOnly) => Fault::Denied,
            Some(ErrorCode::NotADatabase) => Fault::Mapping,
            _ if text.starts_with("no such ") => Fault::Mapping,
            _ => Fault::Server,
        };
        let text = text.replace("column: l.", "column: ").replace("column: t.", "column: ");
        fault.saying(format!("SQLite reported: {text}."))
    }
}
