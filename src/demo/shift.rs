//! The demo's people at work: they open, save and abandon documents.

use fastrand::Rng;
use rusqlite::{Connection, params};

use super::Now;

/// People stop abandoning documents at this many locks, so that an unattended demo stays small.
const CROWDED: i64 = 60;

pub(super) const OPENED_A_PAGE: &str = "INSERT INTO _dziennik (LOGIN, KIEDY) VALUES (?, ?)";

/// Somebody who goes from document to document.
pub(super) struct Worker {
    pub login: &'static str,
    pub host: &'static str,
    /// Their row in the log, while they are signed in.
    pub session: Option<i64>,
    pub document: Option<i64>,
}

pub(super) struct Shift {
    /// Sessions that only show signs of life.
    stayers: Vec<i64>,
    workers: Vec<Worker>,
    next_document: i64,
    dice: Rng,
}

impl Shift {
    pub fn new(stayers: Vec<i64>, workers: Vec<Worker>, next_document: i64) -> Self {
        Self { stayers, workers, next_document, dice: Rng::with_seed(480_112) }
    }

    /// One second's work.
    pub fn step(&mut self, database: &Connection, now: Now) -> rusqlite::Result<()> {
        let now = now.stamp();
        let working = self.workers.iter().filter_map(|worker| worker.session);
        for session in self.stayers.iter().copied().chain(working) {
            database.execute(
                "UPDATE _sessionlog SET LAST_SEEN = ? WHERE ID = ?",
                params![now, session],
            )?;
        }
        // An unattended demo stays small.
        database.execute(
            "DELETE FROM _dziennik WHERE ID BETWEEN 5 AND (SELECT max(ID) - 500 FROM _dziennik)",
            [],
        )?;
        let locks: i64 = database.query_row("SELECT count(*) FROM _edit", [], |row| row.get(0))?;

        for worker in &mut self.workers {
            let mut about_every = |seconds| self.dice.u32(..seconds) == 0;
            match (worker.session, worker.document) {
                (None, _) if about_every(90) => {
                    database.execute(
                        "INSERT INTO _sessionlog (LOGIN, KIEDY, HOST) VALUES (?, ?, ?)",
                        params![worker.login, now, worker.host],
                    )?;
                    worker.session = Some(database.last_insert_rowid());
                }
                (Some(_), None) if about_every(12) => {
                    let refno = self.next_document;
                    database.execute(
                        "INSERT INTO _edit VALUES (?, ?, ?)",
                        params![refno, worker.login, now],
                    )?;
                    database.execute(OPENED_A_PAGE, params![worker.login, now])?;
                    worker.document = Some(refno);
                    self.next_document += self.dice.i64(1..4);
                }
                (Some(_), Some(refno)) if about_every(25) => {
                    database.execute("DELETE FROM _edit WHERE REFNO = ?", [refno])?;
                    worker.document = None;
                }
                // They walk away from the document: by signing out, or because the browser dies.
                (Some(session), Some(_)) if locks < CROWDED && about_every(200) => {
                    if !about_every(4) {
                        database.execute(
                            "UPDATE _sessionlog SET ENDED = ? WHERE ID = ?",
                            params![now, session],
                        )?;
                    }
                    (worker.session, worker.document) = (None, None);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
