//! Settling `unknown` changes, by the audit table or by reading their locks again.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use chrono::TimeDelta;

use super::journal::Source;
use super::local::Attempt;
use super::{Desk, Report};
use crate::lock::Reading;
use crate::store::{Action, Audit, BATCH, Entry, Fetched, Outcome, Scope, Search};

/// How the detail ends of a release that probably took its row. A restore goes by these words,
/// so they are part of the journal's format.
pub(super) const MOST_LIKELY: &str = "that lock is gone, most likely by this release.";

/// How long a change that began just in time may take to commit.
const COMMIT_MARGIN: TimeDelta = TimeDelta::seconds(15);

impl Desk {
    /// Settles what it can of this site's `unknown` changes, and reports those.
    /// The rest are left for the next call.
    pub async fn settle(&self) -> Vec<Report> {
        let mut reports = Vec::new();
        if self.unsettled.swap(false, Ordering::Relaxed) {
            let done = self.settle_into(&mut reports).await;
            let done = done.inspect_err(|error| tracing::warn!(?error, "not settled"));
            self.unsettled.fetch_or(!done.unwrap_or(false), Ordering::Relaxed);
        }
        reports
    }

    /// Returns whether none is left.
    async fn settle_into(&self, reports: &mut Vec<Report>) -> Attempt<bool> {
        let open = self.journal.search(&Search::default(), true).await?;
        for entries in open.chunks(BATCH) {
            // The locks first: a row that we had deleted by then has its audit entry by now.
            let (keys, ids): (Vec<_>, _) =
                entries.iter().map(|e| (e.row.key.clone(), e.id.clone())).unzip();
            let Fetched { reading, access, .. } = self.store.read(Scope::Named(&keys)).await?;
            let audited = self.store.history(&Search { ids, ..Search::default() }).await?;
            let audited: HashSet<_> = audited.into_iter().map(|entry| entry.id).collect();

            let settle = |entry: &Entry| {
                let (outcome, how) = if audited.contains(&entry.id) {
                    (entry.action.done(), "by the audit table: it was done.".into())
                } else {
                    let (outcome, what) = infer(entry, &reading, access.audit == Audit::Ready)?;
                    (
                        outcome,
                        format!(
                            "by reading again at {}: {what}",
                            reading.clock.format("%F %T %:z")
                        ),
                    )
                };
                Some(Entry { outcome, detail: format!("Settled {how}"), ..entry.clone() })
            };
            let settled: Vec<_> = entries.iter().filter_map(settle).collect();
            self.journal.conclude(Source::Inferred, &settled).await?;
            reports.extend(settled.iter().map(Report::of));
        }
        Ok(reports.len() == open.len())
    }
}

/// A missing row does not say who deleted it, so it settles as `gone`, never as `released`.
/// That nothing has changed proves nothing until the lost batch can no longer act.
fn infer(entry: &Entry, reading: &Reading, audited: bool) -> Option<(Outcome, &'static str)> {
    let is_there = reading.locks.iter().any(|lock| lock.is_same_lock(&entry.row));
    let expired = reading.clock > entry.not_after + COMMIT_MARGIN;
    match (entry.action, is_there, audited) {
        (Action::Release, false, true) => {
            Some((Outcome::Gone, "the lock is gone, but the audit table has no such release."))
        }
        (Action::Release, false, false) => Some((Outcome::Gone, MOST_LIKELY)),
        (Action::Restore, true, false) => Some((Outcome::Restored, "the lock is back.")),
        _ if !expired => None,
        (Action::Release, ..) => {
            Some((Outcome::Failed, "the lock is still there, so nothing was deleted."))
        }
        (Action::Restore, false, false) => Some((Outcome::Gone, "the lock is not there now.")),
        _ => Some((Outcome::Failed, "the audit table has no such change, so it was not made.")),
    }
}
