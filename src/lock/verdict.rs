//! The verdict rule. [`judge`] reads like the table in `docs/verdicts.md`.

use std::fmt;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::session::GRACE;
use super::{Instant, Rules, Session};

/// Whether a lock is safe to free. Ordered from the safest to free to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nobody is behind it.
    Orphaned,
    /// The evidence does not tell.
    Unverified,
    /// The holder is signed in, but quiet.
    Idle,
    /// The holder is at work.
    Active,
    /// An ordinary edit, younger than the threshold.
    Fresh,
    /// It is meant to stay.
    Kept,
}

impl Verdict {
    /// Every verdict, in order.
    pub const ALL: [Self; 6] =
        [Self::Orphaned, Self::Unverified, Self::Idle, Self::Active, Self::Fresh, Self::Kept];

    /// The word for it on screen and in scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Orphaned => "orphaned",
            Self::Unverified => "unverified",
            Self::Idle => "idle",
            Self::Active => "active",
            Self::Fresh => "fresh",
            Self::Kept => "kept",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Which row of the rule decided, with the time that it turned on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The login is a service account.
    Protected,
    /// An operator keeps it until then.
    Kept(Instant),
    /// The lease runs until then.
    Leased(Instant),
    /// The lock has no readable time.
    NoTime,
    /// The lock is dated then, ahead of the server's clock.
    LockAhead(Instant),
    /// The holder was heard of then, ahead of the server's clock.
    LogAhead(Instant),
    /// The lease ran out then.
    LeaseExpired(Instant),
    /// The last candidate ended then.
    SignedOut(Instant),
    /// The lock is younger than the threshold.
    Young,
    /// There is no session log to go by.
    LogUnread,
    /// A candidate was seen then, a moment ago.
    Working(Instant),
    /// A candidate was seen then, within the threshold.
    Quiet(Instant),
    /// The candidates have been silent since then, in a log that works.
    Silent(Instant),
    /// The lock is older than any session lives, and the holder is not around.
    Abandoned,
    /// Nothing proves that the holder has gone.
    Unproven(Doubt),
}

/// Why a holder's silence proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// No session could have taken the lock.
    NoCandidate,
    /// A candidate has no activity on record, only its sign-in.
    SignInOnly,
    /// The log lost sight of the holder then, well before the lock.
    NotFollowed(Instant),
    /// The holder was last seen then, but the log has not gone on for long enough since.
    LogQuiet(Instant),
}

impl Finding {
    /// The verdict that follows.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Protected | Self::Kept(_) | Self::Leased(_) => Verdict::Kept,
            Self::LeaseExpired(_) | Self::SignedOut(_) | Self::Silent(_) | Self::Abandoned => {
                Verdict::Orphaned
            }
            Self::Young => Verdict::Fresh,
            Self::Working(_) => Verdict::Active,
            Self::Quiet(_) => Verdict::Idle,
            Self::NoTime
            | Self::LockAhead(_)
            | Self::LogAhead(_)
            | Self::LogUnread
            | Self::Unproven(_) => Verdict::Unverified,
        }
    }
}

/// All that a verdict is made from.
#[derive(Clone, Copy, Debug)]
pub struct Facts<'a> {
    /// The server's clock.
    pub now: Instant,
    /// See [`super::Zone::margin`].
    pub margin: TimeDelta,
    /// The holder.
    pub login: Option<&'a str>,
    /// When the lock was taken.
    pub since: Option<Instant>,
    /// When its lease runs out.
    pub expires: Option<Instant>,
    /// Until when an operator keeps it.
    pub kept_until: Option<Instant>,
    /// What the session log says, if it could be read.
    pub evidence: Option<Evidence<'a>>,
}

/// What the session log said about one holder.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    /// When it was read. Silence is measured up to here, so that ageing evidence condemns nobody.
    pub read_at: Instant,
    /// The holder's sessions.
    pub sessions: &'a [Session],
    /// The newest activity of anybody.
    pub newest: Option<Instant>,
}

impl Evidence<'_> {
    fn is_around(&self, within: TimeDelta) -> bool {
        self.sessions.iter().any(|s| s.is_open() && self.read_at - s.heard <= within)
    }
}

/// Judges one lock. The first row that matches decides.
pub fn judge(facts: &Facts<'_>, rules: &Rules) -> Finding {
    let Facts { now, margin, evidence, .. } = *facts;
    let sessions = evidence.map_or(&[][..], |evidence| evidence.sessions);
    let around = |within| evidence.is_some_and(|evidence| evidence.is_around(within));

    // 1. Meant to stay.
    if facts.login.is_some_and(|login| rules.protects(login)) {
        return Finding::Protected;
    }
    if let Some(until) = facts.kept_until.filter(|&until| until > now) {
        return Finding::Kept(until);
    }
    if let Some(until) = facts.expires.filter(|&until| until > now) {
        return Finding::Leased(until);
    }
    // 2. The clocks disagree.
    let Some(since) = facts.since else {
        return Finding::NoTime;
    };
    if since > now + GRACE {
        return Finding::LockAhead(since);
    }
    let heard = sessions.iter().map(|s| s.heard).max();
    if let Some(heard) = heard.filter(|&heard| heard > now + rules.idle_after) {
        return Finding::LogAhead(heard);
    }
    // 3. The lease has run out.
    if let Some(expired) = facts.expires {
        return Finding::LeaseExpired(expired);
    }
    // 4. Signed out.
    let age = now - since;
    let young = age < rules.threshold;
    let candidates = Candidates::of(sessions, since, rules);
    if let Some(ended) = candidates.last_end
        && !candidates.any_open
        && !(young && around(rules.threshold))
    {
        return Finding::SignedOut(ended);
    }
    // 5. An ordinary edit.
    if young {
        return Finding::Young;
    }
    // 6. Nothing to go by.
    let Some(evidence) = evidence else {
        return Finding::LogUnread;
    };
    // 7 and 8. Still there.
    match candidates.open_seen {
        Some(seen) if evidence.read_at - seen <= rules.idle_after => return Finding::Working(seen),
        Some(seen) if evidence.read_at - seen <= rules.threshold => return Finding::Quiet(seen),
        _ => {}
    }
    match candidates.fell_silent(since, evidence.newest, margin, rules) {
        // 9. Fallen silent in a log that works.
        Ok(seen) => Finding::Silent(seen),
        // 10. Older than any session.
        Err(_) if age >= rules.abandoned_after + margin && !around(rules.threshold + margin) => {
            Finding::Abandoned
        }
        // 11. Anything else.
        Err(doubt) => Finding::Unproven(doubt),
    }
}

/// The sessions that could have taken a lock, summed up.
#[derive(Default)]
struct Candidates {
    any_open: bool,
    any_open_unseen: bool,
    open_seen: Option<Instant>,
    last_end: Option<Instant>,
    last_trace: Option<Instant>,
}

impl Candidates {
    fn of(sessions: &[Session], since: Instant, rules: &Rules) -> Self {
        let mut sum = Self::default();
        for session in sessions {
            if !session.could_have_locked(since, rules.abandoned_after) {
                continue;
            }
            sum.last_end = sum.last_end.max(session.ended);
            sum.last_trace = sum.last_trace.max(session.last_seen).max(session.ended);
            if session.is_open() {
                sum.any_open = true;
                sum.any_open_unseen |= session.last_seen.is_none();
                sum.open_seen = sum.open_seen.max(session.last_seen);
            }
        }
        sum
    }

    /// A log that has stopped, or runs in another zone, makes everyone look gone. So silence
    /// counts only if the log was following the holder and then went on without them.
    fn fell_silent(
        &self,
        since: Instant,
        newest: Option<Instant>,
        margin: TimeDelta,
        rules: &Rules,
    ) -> Result<Instant, Doubt> {
        if self.any_open_unseen {
            return Err(Doubt::SignInOnly);
        }
        let seen = self.open_seen.ok_or(Doubt::NoCandidate)?;
        if self.last_trace < Some(since - rules.idle_after) {
            return Err(Doubt::NotFollowed(seen));
        }
        if newest < Some(seen + rules.threshold + margin) {
            return Err(Doubt::LogQuiet(seen));
        }
        Ok(seen)
    }
}
