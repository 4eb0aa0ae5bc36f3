//! What the server has told us about its tables and our rights. It is asked again after an error.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use tokio::time::Instant;

use super::SqlServer;
use super::reply::{Fields, each};
use super::schema::{Column, LockTable};
use super::statement::{Ledger, Statement, VERSION};
use crate::config::TableName;
use crate::store::{Access, Audit, Role, StoreError};

/// How soon an audit schema that can't be used is looked at again. Its script may be running.
const RECHECK: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Known {
    tables: HashMap<TableName, Arc<Described>>,
    standing: Option<Standing>,
    /// The login's user in the database.
    pub user: Option<String>,
    pub clock: DateTime<FixedOffset>,
}

pub(super) struct Described {
    pub columns: Vec<Column>,
    login: Option<String>,
    may_delete: bool,
    has_audit_schema: bool,
}

/// How this login stands with an audit schema that exists.
#[derive(Clone)]
struct Standing {
    role: Role,
    audit: Audit,
    readable: bool,
    made_for: Option<Arc<str>>,
    at: Instant,
}

impl SqlServer {
    pub(super) async fn describe(&self, table: &TableName) -> Result<Arc<Described>, StoreError> {
        if let Some(described) = self.known.lock().tables.get(table) {
            return Ok(described.clone());
        }
        let statement = Statement::describe(table, &self.mapping.audit_schema)?;
        let [clock, who, columns] = self.pool.run(statement).await?.complete()?;
        let (clock, mut who) = (Fields::only(clock)?.clock()?, Fields::only(who)?);
        let (login, user) = (who.text()?, who.text()?);
        let described = Arc::new(Described {
            columns: each(columns, Column::read)?,
            login,
            may_delete: who.int()? != Some(0),
            has_audit_schema: who.int()?.is_some(),
        });
        let mut known = self.known.lock();
        (known.clock, known.user) = (clock, user);
        known.tables.insert(table.clone(), described.clone());
        Ok(described)
    }

    pub(super) fn forget(&self, table: &TableName) {
        let mut known = self.known.lock();
        known.tables.remove(table);
        known.standing.take_if(|_| *table == self.mapping.locks.table);
    }

    pub(super) async fn lock_table(&self) -> Result<(LockTable, Ledger<'_>, Access), StoreError> {
        let is_due =
            |standing: &Standing| standing.audit != Audit::Ready && standing.at.elapsed() > RECHECK;
        if self.known.lock().standing.as_ref().is_some_and(is_due) {
            self.forget(&self.mapping.locks.table);
        }
        let described = self.describe(&self.mapping.locks.table).await?;
        let table = LockTable::new(&self.mapping.locks, &described.columns)?;
        let ledger = Ledger {
            mapping: &self.mapping,
            exists: described.has_audit_schema,
            readable: false,
            made_for: None,
        };
        let user = described.login.clone();
        if !ledger.exists {
            let role = if described.may_delete { Role::Admin } else { Role::Viewer };
            return Ok((table, ledger, Access { user, role, audit: Audit::Absent }));
        }
        let known = self.known.lock().standing.clone();
        let Standing { role, audit, readable, made_for, .. } = match known {
            Some(standing) => standing,
            None => {
                let standing = self.standing(&ledger).await?;
                self.known.lock().standing.insert(standing).clone()
            }
        };
        Ok((table, Ledger { readable, made_for, ..ledger }, Access { user, role, audit }))
    }

    async fn standing(&self, ledger: &Ledger<'_>) -> Result<Standing, StoreError> {
        let (schema, at) = (ledger.name(), Instant::now());
        let unusable = |readable, why: String| {
            let audit = Audit::Unusable(format!(
                "Nothing can be changed: the audit schema {schema} {why}."
            ));
            Ok(Standing { role: Role::Viewer, audit, readable, made_for: None, at })
        };
        let reply = self.pool.run(Statement::ledger(ledger)?).await?;
        if reply.ended && reply.error.is_some() {
            return unusable(
                false,
                format!(
                    "can't be read, so add this login to a role such as {}",
                    ledger.role(Role::Helpdesk)
                ),
            );
        }
        let [rights, setup] = reply.complete()?;
        let mut rights = Fields::only(rights)?;
        let role = match (rights.flag()?, rights.flag()?) {
            (false, _) => Role::Viewer,
            (true, false) => Role::Helpdesk,
            (true, true) => Role::Admin,
        };
        match each(setup, |row| Ok((row.int()?, row.word()?)))?.pop() {
            None => unusable(
                false,
                "is half installed, so run the script of `lockdesk setup-sql` again".into(),
            ),
            Some((version, _)) if version != Some(VERSION) => {
                unusable(false, "is from a newer lockdesk, so upgrade".into())
            }
            Some((_, mapping)) if !ledger.fits(&mapping) => unusable(
                true,
                format!(
                    "was made for {mapping}, so use that mapping or run the script of `lockdesk setup-sql` again"
                ),
            ),
            Some((_, mapping)) => Ok(Standing {
                role,
                audit: Audit::Ready,
                readable: true,
                made_for: Some(mapping.into()),
                at,
            }),
        }
    }
}
