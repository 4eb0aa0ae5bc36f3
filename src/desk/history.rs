//! What has been done to locks: the shared audit table and the local journal, as one list.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::Desk;
use super::settle::MOST_LIKELY;
use crate::lock::{Board, Ground, holder_key};
use crate::store::{Action, Entry, Outcome, Search};

/// Entries, newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    /// Each event once.
    pub entries: Vec<Entry>,
    /// Why one of the two sources is missing from it.
    pub gaps: Vec<String>,
}

impl Entry {
    /// Who did it: the database login, and the account if that says more.
    pub fn by(&self) -> String {
        if holder_key(&self.operator) == holder_key(&self.account) {
            self.operator.clone()
        } else {
            format!("{} ({})", self.operator, self.account)
        }
    }

    /// The entry in a few sentences, with text from the database unescaped.
    pub fn account_of(&self, board: &Board) -> String {
        let did = match (self.outcome.is_done(), self.action) {
            (true, Action::Release) => "released",
            (true, Action::Restore) => "restored",
            (true, Action::Keep) => "kept",
            (true, Action::EndKeep) => "stopped keeping",
            (false, Action::Release) => "tried to release",
            (false, Action::Restore) => "tried to restore",
            (false, Action::Keep) => "tried to keep",
            (false, Action::EndKeep) => "tried to stop keeping",
        };
        let zone = board.zone;
        let since = self.row.since.as_ref().and_then(|stamp| board.lock_zone().read(stamp));
        let parts = [
            Some(format!(
                "{}: {} {did} the lock on {}",
                zone.minute(self.at),
                self.by(),
                self.row.key
            )),
            self.row.holder().map(|holder| format!(" held by {holder}")),
            since.map(|since| format!(" since {}", zone.brief(since, self.at))),
            self.until.map(|until| format!(", until {}", zone.brief(until, self.at))),
            self.ground.map(|ground| {
                if ground == Ground::Forced { ", by force" } else { ", on the holder's word" }
                    .into()
            }),
            Some(".".into()),
            self.reason
                .as_ref()
                .map(|reason| format!(" Reason: {}.", reason.trim_end_matches('.'))),
            self.verdict.as_ref().map(|verdict| format!(" It was {verdict}.")),
            if self.outcome.is_done() { self.sentence() } else { Some(self.detail.clone()) }
                .map(|text| format!(" {text}")),
        ];
        parts.into_iter().flatten().collect()
    }

    /// Whether it is a release whose row went, or may have, so that it can be restored.
    pub fn took_the_row(&self) -> bool {
        let settled_as_gone = self.outcome == Outcome::Gone && self.detail.ends_with(MOST_LIKELY);
        self.action == Action::Release && (self.outcome == Outcome::Released || settled_as_gone)
    }
}

impl History {
    /// Its documents, each once.
    pub fn refnos(&self) -> Vec<String> {
        let keys: BTreeSet<_> = self.entries.iter().map(|entry| &entry.row.key).collect();
        keys.into_iter().cloned().collect()
    }

    /// The release that a restore of this document would undo: its last, unless that is undone.
    pub fn last_release(&self, refno: &str) -> Option<&Entry> {
        let mut entries =
            self.entries.iter().filter(|e| holder_key(&e.row.key) == holder_key(refno));
        let last = entries.find(|e| e.took_the_row() || e.outcome == Outcome::Restored);
        last.filter(|entry| entry.took_the_row())
    }
}

impl Desk {
    /// Searches both sources. Where both have an event, the server's word counts.
    pub async fn history(&self, search: &Search) -> History {
        // Entries name a holder as the lock table does.
        let logins = self.lock_logins().await.unwrap_or_default();
        let as_stored = |typed: &Option<String>| {
            typed.as_ref().map(|typed| logins.ids_of(typed).first().unwrap_or(typed).clone())
        };
        let search = &Search {
            login: as_stored(&search.login),
            text: as_stored(&search.text),
            ..search.clone()
        };
        let (shared, local) =
            tokio::join!(self.store.history(search), self.journal.search(search, false));
        let mut history = History::default();
        let sources = [
            shared.map_err(|error| format!("The shared history is missing. {error}")),
            local.map_err(|error| format!("The local history is missing. The journal {error}")),
        ];
        let mut ids = HashSet::new();
        for source in sources {
            match source {
                Ok(entries) => {
                    history.entries.extend(entries.into_iter().filter(|e| ids.insert(e.id.clone())))
                }
                Err(gap) => history.gaps.push(gap),
            }
        }
        history.entries.sort_by_key(|entry| Reverse(entry.at));
        history.entries.truncate(search.limit.map_or(usize::MAX, |limit| limit as usize));
        history.entries.iter_mut().for_each(|entry| logins.resolve(&mut entry.row));
        history
    }
}
