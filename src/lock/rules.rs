//! The settings that verdicts depend on.

use chrono::TimeDelta;
use chrono_tz::Tz;

use super::holder_key;

/// One site's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The longest that an edit, or a pause in one, is expected to last.
    pub threshold: TimeDelta,
    /// The age from which a lock is shown as past the threshold. No verdict depends on it.
    pub highlight: TimeDelta,
    /// The silence after which a holder is idle.
    pub idle_after: TimeDelta,
    /// The longest that a session is expected to live.
    pub abandoned_after: TimeDelta,
    /// Service accounts, whose locks are always kept.
    pub protected_logins: Vec<String>,
    /// The zone in which the application writes its times.
    pub timezone: Option<Tz>,
    /// The most locks that are read at once. Past it, the oldest are.
    pub most_locks: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            threshold: TimeDelta::hours(2),
            highlight: TimeDelta::hours(2),
            idle_after: TimeDelta::minutes(15),
            abandoned_after: TimeDelta::hours(24),
            protected_logins: Vec::new(),
            timezone: None,
            most_locks: 250_000,
        }
    }
}

impl Rules {
    /// Applies `--threshold`. A lower one changes the highlight, never what is orphaned.
    pub fn set_threshold(&mut self, threshold: TimeDelta) {
        self.highlight = threshold;
        self.threshold = self.threshold.max(threshold);
    }

    /// How far before a lock, or before now, a session can bear on a verdict.
    pub fn reach(&self) -> TimeDelta {
        self.abandoned_after.max(self.threshold) + Self::ZONE_SLACK
    }

    /// Stores compare stamps without knowing their zone, so their windows are wider by the
    /// largest UTC offset and a clock change.
    pub const ZONE_SLACK: TimeDelta = TimeDelta::hours(15);

    pub(super) fn protects(&self, login: &str) -> bool {
        let same = |protected: &String| holder_key(protected) == holder_key(login);
        self.protected_logins.iter().any(same)
    }
}
