//! A sandbox's own audit table and keeps. They are made with the first change.

use minijinja::context;
use rusqlite::{Connection, params};

use super::catalogue::rows;
use super::tables::TEMPLATES;
use crate::lock::{Instant, Keep, LockRow, Stamp};
use crate::store::entries::{Entries, present, quote, time};
use crate::store::{Entry, Fault, Search, StoreError};

const VERSION: u32 = 1;

pub(super) struct Ledger {
    audit: String,
    keeps: String,
    setup: String,
}

impl Ledger {
    pub fn new(schema: &str) -> Self {
        let name = |table| format!("{schema}_{table}");
        Self { audit: name("audit"), keeps: quote(&name("keeps")), setup: name("setup") }
    }

    fn entries(&self) -> Entries<'_> {
        Entries { table: &self.audit, site: "", lock_table: "" }
    }

    fn exists(&self, connection: &Connection) -> Result<bool, StoreError> {
        // A query, unlike `table_exists`, notices a table that another process has just made.
        if !connection
            .prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = ?")?
            .exists([&self.setup])?
        {
            return Ok(false);
        }
        let sql = format!("SELECT max(version) FROM {}", quote(&self.setup));
        match connection.prepare_cached(&sql)?.query_row([], |row| row.get(0))? {
            VERSION => Ok(true),
            _ => Err(Fault::Mapping
                .saying("The sandbox's audit table is from a newer lockdesk, so upgrade.")),
        }
    }

    pub fn install(&self, connection: &Connection) -> Result<(), StoreError> {
        if !self.exists(connection)? {
            let (audit, setup) = (Entries::script(&self.audit)?, quote(&self.setup));
            let context = context! { audit, setup, keeps => self.keeps };
            connection.execute_batch(&TEMPLATES.render("ledger.sql", context)?)?;
        }
        Ok(())
    }

    pub fn keeps(&self, connection: &Connection, now: Instant) -> Result<Vec<Keep>, StoreError> {
        if !self.exists(connection)? {
            return Ok(Vec::new());
        }
        rows(
            connection,
            &format!("SELECT * FROM {} WHERE until > ?", self.keeps),
            [time(now)],
            |row| {
                let since = Some(Stamp(row.get("since")?));
                Ok(Keep {
                    id: row.get("id")?,
                    lock: LockRow {
                        key: row.get("refno")?,
                        login: row.get("login")?,
                        since,
                        ..LockRow::default()
                    },
                    until: present(row, "until", |text| text.parse().ok())?,
                    operator: row.get("operator")?,
                    reason: row.get("reason")?,
                })
            },
        )
    }

    pub fn history(
        &self,
        connection: &Connection,
        search: &Search,
    ) -> Result<Vec<Entry>, StoreError> {
        if self.exists(connection)? {
            self.entries().search(connection, search, false)
        } else {
            Ok(Vec::new())
        }
    }

    /// Records changes that have been made. Each replaces its document's keep, or ends it.
    pub fn record(
        &self,
        connection: &Connection,
        entries: &[&Entry],
        now: Instant,
    ) -> Result<(), StoreError> {
        let mut forget = connection
            .prepare_cached(&format!("DELETE FROM {} WHERE refno = ? OR until < ?", self.keeps))?;
        let mut keep = connection
            .prepare_cached(&format!("INSERT INTO {} VALUES (?, ?, ?, ?, ?, ?, ?)", self.keeps))?;
        for Entry { id, row, until, operator, reason, .. } in entries {
            forget.execute([&row.key, &time(now)])?;
            if let Some(until) = *until {
                let since = row.since.as_ref().map(|stamp| &stamp.0);
                keep.execute(params![
                    row.key,
                    row.login,
                    since,
                    time(until),
                    id,
                    operator,
                    reason
                ])?;
            }
        }
        let done = |entry: &&Entry| Entry {
            at: now,
            outcome: entry.action.done(),
            detail: String::new(),
            ..(*entry).clone()
        };
        self.entries().insert(connection, &Vec::from_iter(entries.iter().map(done)))
    }
}
