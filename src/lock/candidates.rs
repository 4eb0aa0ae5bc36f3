//! A lock's candidates: the sessions that could have taken it.

use super::presence::HolderEvidence;
use super::session::{LONGEST_SESSION, State};
use super::{Instant, Rules, Session};

/// Whether a session of the holder's could have taken a lock at `since`.
pub(super) fn could_have_locked(
    session: &Session,
    since: Instant,
    holder: &HolderEvidence,
    rules: &Rules,
) -> bool {
    if session.began_after(since) {
        return false;
    }
    let is_near = session.heard >= since - rules.abandoned_after;
    // Only a log that follows a session can show that it has stopped.
    let may_live_on =
        session.activity().is_none() && session.heard >= holder.read_at - LONGEST_SESSION;
    match session.state {
        State::Ended(end) => is_near && end >= since,
        // Its end has no time, so it is judged by what else shows it to have been over by then.
        State::Closed => {
            is_near
                && !session.was_replaced_by(since)
                && session.activity().is_none_or(|seen| seen >= since - rules.idle_after)
        }
        State::Alive => is_near || may_live_on || holder.signed_in_only,
        // Such as a scanner that stays signed in for days. At a known workstation nothing but a
        // further sign-in rules it out.
        State::Open => {
            let is_plausible = session.host.is_some() || holder.was_here_lately;
            is_near || may_live_on && is_plausible && !session.was_replaced_by(since)
        }
    }
}

/// A lock's candidates, summed up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidates {
    pub any_open: bool,
    /// Whether the log has no activity for an open one.
    pub any_open_unfollowed: bool,
    /// The newest activity of those that are open.
    pub open_seen: Option<Instant>,
    /// The last of their ends that has a time.
    pub last_end: Option<Instant>,
    /// When those that a flag has ended were last heard of.
    pub closed_heard: Option<Instant>,
    /// The newest activity or end of any.
    pub last_seen: Option<Instant>,
}

impl Candidates {
    pub fn of<'a>(sessions: impl Iterator<Item = &'a Session>) -> Self {
        let mut sum = Self::default();
        for session in sessions {
            sum.last_seen = sum.last_seen.max(session.last_seen).max(session.ended());
            match session.state {
                State::Ended(end) => sum.last_end = sum.last_end.max(Some(end)),
                State::Closed => sum.closed_heard = sum.closed_heard.max(Some(session.heard)),
                State::Open | State::Alive => {
                    sum.any_open = true;
                    sum.any_open_unfollowed |= session.activity().is_none();
                    sum.open_seen = sum.open_seen.max(session.last_seen);
                }
            }
        }
        sum
    }

    /// The time up to which the holder's traces are explained by sessions that have ended.
    pub fn over_at(&self) -> Option<Instant> {
        self.last_end.filter(|_| !self.any_open)
    }
}
