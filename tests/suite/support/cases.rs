//! Worked cases of the verdict rule, under the default settings.
//!
//! Times are minutes before now, so a negative one is in the future.

use lockdesk::lock::Verdict::{self, Active, Fresh, Idle, Orphaned, Unverified};

/// A part that is missing.
pub const NO: i64 = i64::MIN;

pub struct Worked {
    pub name: &'static str,
    pub lock: i64,
    /// Started, last seen and ended.
    pub sessions: &'static [[i64; 3]],
    /// The newest activity of anybody.
    pub log: i64,
    pub verdict: Verdict,
}

const fn case(
    name: &'static str,
    lock: i64,
    sessions: &'static [[i64; 3]],
    verdict: Verdict,
) -> Worked {
    Worked { name, lock, sessions, log: 0, verdict }
}

#[rustfmt::skip]
pub const WORKED: &[Worked] = &[
    case("a short edit", 10, &[[120, 1, NO]], Fresh),
    case("hours in, still typing", 180, &[[240, 3, NO]], Active),
    case("hours in, on a break", 180, &[[240, 50, NO]], Idle),
    case("an old crash", 180, &[[240, 170, NO]], Orphaned),
    case("a recent crash", 30, &[[240, 25, NO]], Fresh),
    case("a young lock outlives its sign-out", 20, &[[240, 12, 12]], Orphaned),
    case("a crash, then a new session", 180, &[[240, 170, NO], [160, 1, NO]], Orphaned),
    case("one of two devices is still on", 180, &[[240, 100, 100], [300, 2, NO]], Active),
    case("an ancient open session is no candidate", 20, &[[240, 12, 12], [43000, 42900, NO]], Orphaned),
    case("today's open session is one", 20, &[[100, 12, 12], [400, 300, NO]], Fresh),
    case("locked while signed out, as by a job", 180, &[[600, 400, 400]], Unverified),
    case("the log lost the holder before the lock", 180, &[[900, 800, NO]], Unverified),
    case("only a sign-in", 180, &[[240, NO, NO]], Unverified),
    case("only sign-ins, and a two-day lock", 2900, &[[3000, NO, NO], [200, NO, NO]], Orphaned),
    case("the same with a fresh sign-in", 2900, &[[3000, NO, NO], [5, NO, NO]], Unverified),
    case("a stranger to the log", 180, &[], Unverified),
    case("a stranger's year-old lock", 500_000, &[], Unverified),
    case("a two-day lock, and no sign-in since", 2900, &[[3000, NO, NO]], Unverified),
    case("a sign-in just after the lock, by another clock", 180, &[[300, 179, 179], [177, 2, NO]], Active),
    case("an end that is only planned", 180, &[[240, 3, -17]], Active),
    case("an end that is a placeholder", 180, &[[240, 3, 60_000_000]], Active),
    case("activity after the end", 10, &[[240, 0, 5]], Fresh),
    case("a timeout, and straight back in", 25, &[[200, 25, 5], [4, 0, NO]], Unverified),
    case("activity that never moves", 125, &[[135, 135, NO]], Unverified),
    Worked { log: 130, ..case("a log that has stopped", 180, &[[240, 133, NO]], Unverified) },
    Worked { log: 300, ..case("a crash, then closing time", 600, &[[800, 590, NO]], Orphaned) },
    case("a log in another zone", 30, &[[300, 20, 20], [-60, -118, NO]], Unverified),
    case("an undated lock", NO, &[[240, 200, 200]], Unverified),
    case("a lock dated ahead", -90, &[[240, 3, NO]], Unverified),
    case("activity that is a placeholder", 2900, &[[5, 60_000_000, NO]], Unverified),
    case("a session with no start", 180, &[[NO, 3, NO]], Active),
    case("a row with nothing but an end", 180, &[[NO, NO, 100]], Unverified),
    case("a month-old lock in a session that lives on", 43000, &[[43100, 2, NO]], Active),
    case("a month-old crash, and many days' work since", 43000, &[[43100, 42990, NO], [20000, 19900, 19900], [60, 1, NO]], Orphaned),
];
