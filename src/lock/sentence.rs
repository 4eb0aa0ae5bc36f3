//! The sentence that explains a verdict, worded to be read out on the phone.

use super::session::{DRIFT, GRACE, State};
use super::{Case, Doubt, Ending, Finding, Instant, Origin, Trace};
use crate::text::spoken;

impl Case {
    /// Why the lock has its verdict. Text from the database is in it, unescaped.
    pub fn sentence(&self) -> String {
        let age = spoken(self.age().unwrap_or_default());
        match self.finding {
            Finding::Protected => "The login is protected, so its locks are left alone.".into(),
            Finding::Kept(until) => {
                let by = self.keep.as_ref().map(|k| format!(" by {}: {}", k.operator, k.reason));
                let by = by.unwrap_or_default();
                format!("Kept until {}{}.", self.time(until), by.trim_end_matches('.'))
            }
            Finding::Leased(until) => format!("Its lease runs until {}.", self.time(until)),
            Finding::MaybeLeased(until) => format!(
                "No zone is set, and if its lease is in UTC, it runs until {}.",
                self.time(until)
            ),
            Finding::NoTime => "The lock has no usable time, so ask the holder.".into(),
            Finding::DatedToday => {
                "The lock has today's date but no time of day, so ask the holder.".into()
            }
            Finding::LockAhead(lead) => format!(
                "The lock is dated {} ahead of the server's clock, so ask the holder.",
                spoken(lead)
            ),
            Finding::LeaseBeforeLock => {
                "Its lease ends before the lock was taken, so ask the holder.".into()
            }
            Finding::LogAhead(lead) => format!(
                "The session log runs {} ahead of the server's clock, so ask the holder.",
                spoken(lead)
            ),
            Finding::Traced(_) => self.trace.iter().map(|trace| self.traced(trace)).collect(),
            Finding::LeaseExpired(end) => format!("Its lease ran out {}.", self.at(end)),
            Finding::Lapsed(end) => {
                format!("By the application's own rule, it lapsed {}.", self.at(end))
            }
            Finding::Over(Ending::SignedOut(end)) => format!(
                "Signed out {}, {} after taking the lock.",
                self.at(end),
                spoken(end - self.since.unwrap_or(end))
            ),
            Finding::Over(ending) => format!("{}.", self.ending(ending)),
            Finding::Young => self.probably_left().unwrap_or_else(|| self.young(&age)),
            Finding::Working(seen) => {
                format!("The holder is at work, seen {} ago.", self.ago(seen))
            }
            Finding::Quiet(seen) => self.probably_left().unwrap_or_else(|| {
                format!("Still signed in but quiet for {}, so ask the holder.", self.ago(seen))
            }),
            Finding::Silent(seen) => format!(
                "The session that took it has been silent since {}, while others kept working.",
                self.time(seen)
            ),
            Finding::LeftActivity => {
                let left = self.evidence.as_ref().and_then(|holder| holder.left_activity.as_ref());
                format!(
                    "The holder has done nothing for over {}, while {} shows others at work.",
                    spoken(self.rules.threshold),
                    left.map_or("", |(_, table)| table)
                )
            }
            Finding::Superseded(again) => format!(
                "Taken {age} ago. The holder signed in again {}, and is not around now.",
                self.at(again)
            ),
            Finding::Unproven(doubt) => self.doubted(doubt),
        }
    }

    fn traced(&self, trace: &Trace) -> String {
        let ago = self.ago(trace.at);
        let sign = match &trace.origin {
            Origin::Table(table) | Origin::Document(table) if trace.at > self.now + DRIFT => {
                format!("{table} has it in use until {}", self.time(trace.at))
            }
            Origin::OtherLock => format!("The holder locked another document {ago} ago"),
            Origin::Table(table) => format!("The holder was at work {ago} ago, says {table}"),
            Origin::Document(_) => format!("This document was worked on {ago} ago"),
        };
        format!("{sign}, so ask before releasing it.")
    }

    fn young(&self, age: &str) -> String {
        let is_over = self.candidates().all(|s| !s.is_open()) && self.candidates().next().is_some();
        let quiet = self.silence().filter(|&quiet| quiet > self.rules.idle_after);
        match quiet {
            _ if is_over => format!("Taken {age} ago. Its session seems over, but ask the holder."),
            Some(quiet) => {
                format!("Taken {age} ago, and last seen {} ago, so ask the holder.", spoken(quiet))
            }
            None if self.sessions().is_some() && self.candidates().next().is_none() => {
                format!("Taken {age} ago, in no session that the log has, so ask the holder.")
            }
            None => format!("Taken {age} ago and probably still in use, so ask the holder."),
        }
    }

    fn ending(&self, ending: Ending) -> String {
        match ending {
            Ending::SignedOut(end) => format!("Its session signed out {}", self.at(end)),
            Ending::Closed => "The session that took it is marked as ended".into(),
            Ending::Absent => "The session that took it is no longer signed in".into(),
        }
    }

    /// What is known when the holder has come back to the workstation, and the old session has not.
    fn probably_left(&self) -> Option<String> {
        let (again, _) = self.signed_in_again(self.since? + DRIFT).filter(|&(_, same)| same)?;
        (self.last_seen <= Some(again + GRACE)).then(|| {
            format!(
                "Signed in again on the same PC {}, so it was probably left behind. Ask the holder.",
                self.at(again)
            )
        })
    }

    fn doubted(&self, doubt: Doubt) -> String {
        let holder = self.evidence.as_deref();
        match doubt {
            Doubt::Unread => {
                "Not all the evidence has been read for this lock, so ask the holder.".into()
            }
            _ if self.row.holder().is_none() => {
                "The lock names no login, so ask who has the document open.".into()
            }
            Doubt::NoCandidate if self.sessions().is_none() => {
                "There is no session log, and nothing shows that the holder has gone, so ask them.".into()
            }
            Doubt::NoCandidate => {
                "No session in the log could have taken this lock, so ask the holder.".into()
            }
            Doubt::SignInOnly => self.probably_left().unwrap_or_else(|| {
                if self.candidates().any(|session| session.state == State::Alive) {
                    "Its session is still signed in, so ask the holder.".into()
                } else {
                    "The log does not show whether its session goes on, so ask the holder.".into()
                }
            }),
            Doubt::NotFollowed(seen) => format!(
                "The log lost sight of the holder {}, before the lock, so ask the holder.",
                self.at(seen)
            ),
            Doubt::LogQuiet(seen) => format!(
                "Last seen {}, but the log may have stopped since, so ask the holder.",
                self.at(seen)
            ),
            Doubt::LogMissesPeople => {
                "Its session seems over, but the log does not show who else is at work, so ask the holder.".into()
            }
            Doubt::StillAround(ending) => {
                let again = self.since.and_then(|since| self.signed_in_again(since + DRIFT));
                let (ending, left) = (self.ending(ending), "so it was probably left behind");
                match again {
                    Some((again, _)) => {
                        format!("{ending}, {left}. Ask the holder, who is back since {}.", self.time(again))
                    }
                    None => format!("{ending}, {left}. Ask the holder, who was here lately."),
                }
            }
            Doubt::LockClock => {
                "An earlier session seems to have left it, but the locks' clock may be behind, so ask the holder.".into()
            }
            Doubt::LookAlike => format!(
                "It seems left behind, but {} is around and may be the same person, so ask them.",
                holder.and_then(|holder| holder.look_alike.as_deref()).unwrap_or_default()
            ),
        }
    }

    fn time(&self, at: Instant) -> String {
        self.zone.brief(at, self.now)
    }

    fn at(&self, at: Instant) -> String {
        match self.time(at) {
            day if day.contains(' ') => format!("on {day}"),
            clock => format!("at {clock}"),
        }
    }

    fn ago(&self, at: Instant) -> String {
        spoken(self.now - at)
    }
}
