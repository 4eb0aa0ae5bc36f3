//! The store on SQL Server 2012 and later.

mod catalogue;
mod connect;
mod errors;
mod known;
mod pool;
mod reply;
mod rows;
mod schema;
mod statement;

use std::collections::HashMap;

use async_trait::async_trait;
use parking_lot::Mutex;

pub use self::connect::check_support;
use self::known::Known;
use self::pool::Pool;
use self::reply::{Fields, Reply, each};
use self::statement::{Statement, setup_script};
use super::{
    Action, Answer, Audit, Catalogue, Entry, Fault, Fetched, Scope, Search, Store, StoreError,
};
use crate::config::{Mapping, Server};
use crate::lock::{LockRow, Reading, Rules, Warrant};

/// A site's database. It connects when first used, and again whenever it has to.
pub struct SqlServer {
    pool: Pool,
    mapping: Mapping,
    rules: Rules,
    known: Mutex<Known>,
}

impl SqlServer {
    /// A store on this server, whose password must have been [fetched](Server::fetch_password).
    pub fn new(server: Server, mapping: Mapping, rules: Rules) -> Self {
        Self { pool: Pool::new(server), mapping, rules, known: Mutex::default() }
    }

    /// `None` means that the audit schema has been installed since the tables were described.
    async fn fetch(&self, scope: Scope<'_>) -> Result<Option<Fetched>, StoreError> {
        let (table, ledger, access) = self.lock_table().await?;
        let statement = Statement::read(&table, &ledger, scope, &self.rules)?;
        let [locks, clock, keeps] = self.pool.run(statement).await?.complete()?;
        if !ledger.exists && !keeps.is_empty() {
            self.forget(&self.mapping.locks.table);
            return Ok(None);
        }
        let mut clock = Fields::only(clock)?;
        let (clock, total) = (clock.clock()?, clock.int()?.unwrap_or(0).unsigned_abs() as usize);
        self.known.lock().clock = clock;

        let mut whole_rows = HashMap::new();
        let locks = each(locks, |row| {
            let (lock, session) = (rows::lock(row)?, row.text()?.map(Into::into));
            let lock = lock.map(|lock| LockRow { session, ..lock });
            if let (Some(lock), Scope::Named(_)) = (&lock, scope) {
                whole_rows.insert(lock.id(), rows::whole_row(row, &table)?);
            }
            Ok(lock)
        })?;
        Ok(Some(Fetched {
            reading: Reading {
                clock,
                unread: total.saturating_sub(locks.len()),
                locks: locks.into_iter().flatten().collect(),
                keeps: each(keeps, rows::keep)?,
                keeps_unread: ledger.exists && !ledger.readable,
            },
            whole_rows,
            access,
        }))
    }

    /// An error here means that nothing was sent.
    async fn send_release(
        &self,
        first: &(Warrant, Entry),
        orders: &[(Warrant, Entry)],
    ) -> Result<Reply, StoreError> {
        let (locks, ledger, _) = self.lock_table().await?;
        self.pool.run(Statement::release(&locks, &ledger, first, orders)?).await
    }

    /// An error here means that nothing was sent.
    async fn send_amendment(&self, entry: &Entry) -> Result<Reply, StoreError> {
        let (locks, ledger, _) = self.lock_table().await?;
        let statement = match entry.action {
            Action::Restore => Statement::restore(&locks, &ledger, entry)?,
            Action::Keep | Action::EndKeep => Statement::keep(&ledger, entry)?,
            Action::Release => return Err(super::needs_warrant()),
        };
        self.pool.run(statement).await
    }
}

/// What a batch of `count` changes came to.
fn answers(sent: Result<Reply, StoreError>, count: usize) -> Vec<Answer> {
    let mut reply = match sent {
        Ok(reply) => reply,
        Err(error) => return vec![Answer::Failed(error); count],
    };
    // Results are found by name, because a trigger may have added its own.
    let began = reply.take("lockdesk_changing").is_some();
    let outcomes = reply.take("lockdesk_outcome").filter(|rows| rows.len() == count);
    match (outcomes.map(|outcomes| each(outcomes, rows::answer)), reply.error) {
        (Some(Ok(answers)), _) => answers,
        (_, Some(error)) if reply.ended && !began => vec![Answer::Failed(error); count],
        (_, error) => vec![Answer::Unknown(error.unwrap_or_else(reply::unexpected)); count],
    }
}

#[async_trait]
impl Store for SqlServer {
    async fn read(&self, scope: Scope<'_>) -> Result<Fetched, StoreError> {
        let read = async {
            match self.fetch(scope).await? {
                Some(fetched) => Ok(fetched),
                None => self.fetch(scope).await?.ok_or_else(reply::unexpected),
            }
        };
        read.await.inspect_err(|_| self.forget(&self.mapping.locks.table))
    }

    async fn release(&self, orders: &[(Warrant, Entry)]) -> Vec<Answer> {
        match orders.first() {
            Some(first) => answers(self.send_release(first, orders).await, orders.len()),
            None => Vec::new(),
        }
    }

    async fn amend(&self, entry: &Entry) -> Answer {
        answers(self.send_amendment(entry).await, 1).remove(0)
    }

    async fn history(&self, search: &Search) -> Result<Vec<Entry>, StoreError> {
        match self.lock_table().await? {
            (_, ledger, _) if ledger.readable => {
                let [entries] =
                    self.pool.run(Statement::history(&ledger, search)?).await?.complete()?;
                each(entries, rows::entry)
            }
            (.., super::Access { audit: Audit::Unusable(why), .. }) => {
                Err(Fault::Denied.saying(why))
            }
            _ => Ok(Vec::new()),
        }
    }

    async fn setup_script(&self) -> Result<Option<String>, StoreError> {
        if self.mapping.locks.table.0.len() > 2 {
            return Err(Fault::Mapping.saying(
                "The procedures must be in the lock table's own database: connect to that, and \
                 leave it out of locks.table.",
            ));
        }
        let (locks, ledger, _) = self.lock_table().await?;
        let mut keys = Vec::new();
        for traces in self.mapping.context.traces().filter(|traces| traces.table.0.len() <= 2) {
            keys.push((&traces.table, self.survey(&traces.table).await?.keys().cloned().collect()));
        }
        setup_script(&locks, &ledger, &keys).map(Some)
    }
}
