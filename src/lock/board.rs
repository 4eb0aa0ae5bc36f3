//! A reading of the lock table with every lock judged.

use std::collections::HashMap;
use std::sync::Arc;

use chrono::{DateTime, FixedOffset};

use super::case::Dossier;
use super::{
    Case, Instant, Keep, LockRow, Rules, Session, SessionRow, Zone, holder_key, plain_key,
};

/// The facts that one call to a store brings.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The server's clock, with its offset.
    pub clock: DateTime<FixedOffset>,
    /// The locks.
    pub locks: Vec<LockRow>,
    /// How many more there are, where only the oldest were read.
    pub unread: usize,
    /// The keeps that may still be running.
    pub keeps: Vec<Keep>,
    /// The session log, if it was read.
    pub log: Option<Log>,
}

/// What matters in the session log.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The holders' sessions that can bear on their locks.
    pub sessions: Vec<SessionRow>,
    /// The session, of anybody, with the newest activity that is not in the future.
    pub newest: Option<SessionRow>,
}

/// Every lock of one reading, judged, oldest first.
#[derive(Debug)]
pub struct Board {
    /// The server's clock, with its offset.
    pub clock: DateTime<FixedOffset>,
    /// The same as an instant.
    pub now: Instant,
    /// The zone in which times were read.
    pub zone: Zone,
    /// The settings that were applied.
    pub rules: Arc<Rules>,
    /// The locks. Those with no time come last.
    pub cases: Vec<Case>,
    /// How many locks there are, including any that were not read.
    pub total: usize,
    /// When the session log behind these verdicts was read.
    pub evidence_at: Option<Instant>,
    /// The indexes of each holder's cases, by [`holder_key`].
    pub by_holder: HashMap<String, Vec<usize>>,
}

impl Board {
    /// Judges a reading.
    pub fn new(reading: Reading, rules: &Arc<Rules>) -> Self {
        let mut board = Self::empty(&reading, rules);
        let Some(log) = reading.log else {
            return board.filled(reading.locks, reading.keeps, |_| None);
        };
        let (read_at, zone) = (board.now, board.zone);
        board.evidence_at = Some(read_at);

        let mut by_holder: HashMap<String, Vec<Session>> = HashMap::new();
        for session in log.sessions.into_iter().filter_map(|row| Session::read(row, zone, read_at))
        {
            by_holder.entry(holder_key(&session.row.login)).or_default().push(session);
        }
        let newest = log.newest.and_then(|row| Session::read(row, zone, read_at)?.last_seen);
        let newest = newest.filter(|&seen| seen <= read_at);
        let dossier = |mut sessions: Vec<Session>| {
            sessions.sort_by_key(|session| (session.started, session.heard));
            Arc::new(Dossier { read_at, sessions, newest })
        };
        let dossiers: HashMap<_, _> = by_holder.into_iter().map(|(k, s)| (k, dossier(s))).collect();
        let stranger = dossier(Vec::new());
        board.filled(reading.locks, reading.keeps, |row| {
            let known = row.login.as_deref().and_then(|login| dossiers.get(&holder_key(login)));
            Some(known.unwrap_or(&stranger).clone())
        })
    }

    /// Judges newer locks on this board's evidence. That evidence was fetched for this board's
    /// locks alone, so a lock that has appeared since gets none.
    pub fn carried_to(&self, reading: Reading) -> Self {
        let known: HashMap<&str, &Case> = self.cases.iter().map(|c| (&*c.row.key, c)).collect();
        let board = Self { evidence_at: self.evidence_at, ..Self::empty(&reading, &self.rules) };
        board.filled(reading.locks, reading.keeps, |row| {
            known.get(&*row.key).filter(|old| old.row.is_same_lock(row))?.dossier.clone()
        })
    }

    /// Whether it has every lock, rather than only the oldest.
    pub fn is_whole(&self) -> bool {
        self.total == self.cases.len()
    }

    /// If it is not whole, a sentence that says so.
    pub fn shortfall(&self) -> Option<String> {
        let (total, read) = (self.total, self.cases.len());
        (!self.is_whole()).then(|| {
            format!("There are {total} locks. Only the oldest {read} are read and judged.")
        })
    }

    /// The facts behind this board, without the log.
    pub fn reading(&self) -> Reading {
        Reading {
            clock: self.clock,
            locks: self.cases.iter().map(|case| case.row.clone()).collect(),
            keeps: self.cases.iter().filter_map(|case| case.keep.as_deref().cloned()).collect(),
            unread: self.total - self.cases.len(),
            log: None,
        }
    }

    /// The lock on the document that an operator named. Failing an exact match, letter case does
    /// not count, and it is read as a [`plain_key`].
    pub fn named(&self, typed: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.row.key == typed).or_else(|| {
            let plain = plain_key(typed);
            let folded = |text| str::chars(text).flat_map(char::to_lowercase);
            self.cases.iter().find(|case| folded(&case.row.key).eq(folded(&plain)))
        })
    }

    /// The other locks of the same holder.
    pub fn others_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'a Case> {
        let held = self.held_with(case).iter().map(|&index| &self.cases[index]);
        held.filter(move |other| other.row != case.row)
    }

    /// How many [others](Self::others_of) there are.
    pub fn count_others(&self, case: &Case) -> usize {
        self.held_with(case).len().saturating_sub(1)
    }

    fn held_with(&self, case: &Case) -> &[usize] {
        let held = case.row.holder().and_then(|holder| self.by_holder.get(&holder_key(holder)));
        held.map_or(&[], Vec::as_slice)
    }

    fn empty(reading: &Reading, rules: &Arc<Rules>) -> Self {
        let clock = reading.clock;
        Self {
            total: reading.locks.len() + reading.unread,
            clock,
            now: clock.to_utc(),
            zone: Zone::choose(rules.timezone, clock),
            rules: rules.clone(),
            cases: Vec::new(),
            evidence_at: None,
            by_holder: HashMap::new(),
        }
    }

    fn filled(
        mut self,
        locks: Vec<LockRow>,
        keeps: Vec<Keep>,
        dossier: impl Fn(&LockRow) -> Option<Arc<Dossier>>,
    ) -> Self {
        let running = keeps.into_iter().filter(|keep| keep.until > self.now);
        let keeps: HashMap<_, _> =
            running.map(|keep| (keep.lock.key.clone(), Arc::new(keep))).collect();
        let keep =
            |row: &LockRow| keeps.get(&row.key).filter(|keep| keep.lock.is_same_lock(row)).cloned();
        self.cases =
            locks.into_iter().map(|row| Case::new(&self, dossier(&row), keep(&row), row)).collect();
        self.cases.sort_unstable_by(|a, b| {
            let order = |c: &Case| (c.since.is_none(), c.since, c.row.key.len());
            order(a).cmp(&order(b)).then_with(|| a.row.key.cmp(&b.row.key))
        });
        for (index, case) in self.cases.iter().enumerate() {
            if let Some(holder) = case.row.holder() {
                self.by_holder.entry(holder_key(holder)).or_default().push(index);
            }
        }
        self
    }
}
