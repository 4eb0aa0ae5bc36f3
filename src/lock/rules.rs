//! The settings that verdicts depend on.

use chrono::TimeDelta;
use chrono_tz::Tz;

use super::{Instant, holder_key};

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
    /// The lock table's own zone. Setting it vouches for that table's clock.
    pub locks_timezone: Option<Tz>,
    /// The application's own rule that a lock lapses after this long.
    pub lifetime: Option<TimeDelta>,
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
            locks_timezone: None,
            lifetime: None,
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

    /// How far before or after a lock a session can bear on its verdict, with an hour for a
    /// change of the clocks.
    pub fn reach(&self) -> TimeDelta {
        self.abandoned_after.max(self.threshold) + TimeDelta::hours(1)
    }

    /// From when on everybody's sessions and traces are evidence.
    pub fn recent(&self, now: Instant) -> Instant {
        now - self.reach() * 2
    }

    /// Whether a login is a service account.
    pub fn protects(&self, login: &str) -> bool {
        let same = |protected: &String| holder_key(protected) == holder_key(login);
        self.protected_logins.iter().any(same)
    }
}
