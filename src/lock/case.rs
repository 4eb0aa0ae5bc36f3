//! One lock, judged.

use std::sync::Arc;

use chrono::TimeDelta;

use super::{
    Board, Evidence, Facts, Finding, Instant, Keep, LockRow, Rules, Session, Verdict, Zone, judge,
};

/// One holder's part of the log, shared by all their locks.
#[derive(Debug)]
pub(super) struct Dossier {
    pub read_at: Instant,
    pub sessions: Vec<Session>,
    pub newest: Option<Instant>,
}

/// One lock, with its evidence and its verdict.
#[derive(Clone, Debug)]
pub struct Case {
    /// The row.
    pub row: LockRow,
    /// The server's clock when it was judged.
    pub now: Instant,
    /// The zone in which its times were read.
    pub zone: Zone,
    /// When it was taken.
    pub since: Option<Instant>,
    /// Why it has its verdict.
    pub finding: Finding,
    /// Whether its age has reached the threshold, whatever the verdict.
    pub past_threshold: bool,
    /// The last sign of life from the sessions that could have taken it.
    pub last_seen: Option<Instant>,
    /// Its keep, while one is running.
    pub keep: Option<Arc<Keep>>,
    pub(super) rules: Arc<Rules>,
    pub(super) dossier: Option<Arc<Dossier>>,
}

impl Case {
    /// Judges a lock by a board's clock and rules.
    pub(super) fn new(
        board: &Board,
        dossier: Option<Arc<Dossier>>,
        keep: Option<Arc<Keep>>,
        row: LockRow,
    ) -> Self {
        let since = row.since.as_ref().and_then(|stamp| board.zone.read(stamp));
        let lease = row.expires.as_ref().map(|stamp| board.zone.read(stamp));
        let facts = Facts {
            now: board.now,
            margin: board.zone.margin(),
            login: row.login.as_deref(),
            // A lease that can't be read may still be running.
            since: since.filter(|_| lease != Some(None)),
            expires: lease.flatten(),
            kept_until: keep.as_ref().map(|keep| keep.until),
            evidence: dossier.as_deref().map(|dossier| Evidence {
                read_at: dossier.read_at,
                sessions: &dossier.sessions,
                newest: dossier.newest,
            }),
        };
        let mut case = Self {
            finding: judge(&facts, &board.rules),
            past_threshold: since.is_some_and(|since| board.now - since >= board.rules.highlight),
            last_seen: None,
            now: board.now,
            zone: board.zone,
            rules: board.rules.clone(),
            since,
            row,
            keep,
            dossier,
        };
        case.last_seen = case.candidates().filter_map(|s| s.last_seen.or(s.ended)).max();
        case
    }

    /// Its verdict.
    pub fn verdict(&self) -> Verdict {
        self.finding.verdict()
    }

    /// Its age, never negative.
    pub fn age(&self) -> Option<TimeDelta> {
        Some((self.now - self.since?).max(TimeDelta::zero()))
    }

    /// How long ago it was [last seen](Self::last_seen).
    pub fn silence(&self) -> Option<TimeDelta> {
        Some((self.now - self.last_seen?).max(TimeDelta::zero()))
    }

    /// The holder's sessions, by their start. `None` if the log was not read for this lock.
    pub fn sessions(&self) -> Option<&[Session]> {
        Some(&self.dossier.as_ref()?.sessions)
    }

    /// The newest activity of anybody in the log.
    pub fn log_newest(&self) -> Option<Instant> {
        self.dossier.as_ref()?.newest
    }

    /// The sessions that could have taken it.
    pub fn candidates(&self) -> impl Iterator<Item = &Session> {
        self.sessions().unwrap_or_default().iter().filter(|session| self.is_candidate(session))
    }

    /// Whether this session of the holder's could have taken it.
    pub fn is_candidate(&self, session: &Session) -> bool {
        self.since.is_some_and(|since| session.could_have_locked(since, self.rules.abandoned_after))
    }
}
