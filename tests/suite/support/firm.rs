//! A simulated firm, stepped a minute at a time, of whose locks it is known which are in use.
//!
//! Times are seconds before now.

use fastrand::Rng;

pub const MINUTE: i64 = 60;
const DAY: i64 = 1440;

/// How long the application takes to close the session of a browser that has gone.
const TIMEOUT: i64 = 30 * MINUTE;

/// One stay of one person at one workstation.
#[derive(Clone)]
pub struct Visit {
    pub login: String,
    pub host: String,
    pub began: i64,
    pub clicks: Vec<i64>,
    pub signed_out: Option<i64>,
    pub is_over: bool,
}

impl Visit {
    pub fn last_click(&self) -> i64 {
        self.clicks.last().copied().unwrap_or(self.began)
    }

    /// Whether the application knows it to be over.
    pub fn is_closed(&self) -> bool {
        self.signed_out.is_some() || self.is_over && self.last_click() > TIMEOUT
    }
}

pub struct Held {
    pub refno: i64,
    pub login: String,
    pub since: i64,
    pub is_live: bool,
}

#[derive(Default)]
pub struct Firm {
    pub visits: Vec<Visit>,
    pub locks: Vec<Held>,
    /// Who opened which document when.
    pub opens: Vec<(String, i64, i64)>,
    /// Who saved which document when.
    pub saves: Vec<(String, i64, i64)>,
}

impl Firm {
    /// Four days that end at this hour: clerks, two people who share a login with a handheld that
    /// never signs out, and a job that never signs in.
    pub fn new(seed: u64, hour: i64) -> Self {
        let (mut firm, mut dice) = (Self::default(), Rng::with_seed(seed));
        let now = 3 * DAY + hour * 60;
        for n in 0..14 {
            let hours = [(7, 15), (7, 15), (8, 16), (14, 22)][n % 4];
            firm.employ(&mut dice, &format!("referent{n:02}"), &format!("PC-{n}"), hours, now);
        }
        firm.employ(&mut dice, "rampa", "RAMPA-A", (6, 14), now);
        firm.employ(&mut dice, "rampa", "RAMPA-B", (12, 20), now);
        firm.employ(&mut dice, "rampa", "KOLEKTOR", (0, 24), now);
        let mut at = now * MINUTE;
        while at > 0 {
            firm.saves.push(("wymiana".into(), dice.i64(1..900), at));
            at -= dice.i64(10..90) * MINUTE;
        }
        let since = dice.i64(130..2000) * MINUTE;
        firm.locks.push(Held { refno: 999, login: "wymiana".into(), since, is_live: true });
        firm
    }

    fn employ(
        &mut self,
        dice: &mut Rng,
        login: &str,
        host: &str,
        (from, to): (i64, i64),
        now: i64,
    ) {
        let never_leaves = to - from == 24;
        let (mut visit, mut edits, mut next) = (None::<Visit>, Vec::<(i64, i64, i64)>::new(), 0);
        for minute in 0..now {
            if minute < next {
                continue;
            }
            let at = (now - minute) * MINUTE - dice.i64(0..50);
            let is_on_shift = (from * 60..to * 60).contains(&(minute % DAY));
            next = minute + dice.i64(1..8);
            let Some(stay) = &mut visit else {
                if is_on_shift && dice.bool() {
                    let (login, host) = (login.into(), host.into());
                    visit = Some(Visit {
                        login,
                        host,
                        began: at,
                        clicks: vec![],
                        signed_out: None,
                        is_over: false,
                    });
                }
                continue;
            };
            stay.clicks.push(at);
            let crashes = !never_leaves && !edits.is_empty() && dice.u32(..90) == 0;
            if crashes || !is_on_shift && edits.is_empty() {
                let signs_out = dice.u32(..4) < if crashes { 1 } else { 3 };
                (stay.signed_out, stay.is_over) = (signs_out.then_some(at - 2), true);
                self.hold(login, edits.drain(..), false);
                self.visits.extend(visit.take());
                next = minute + dice.i64(1..40);
            } else if let Some(done) = edits.iter().position(|&(.., until)| until <= minute) {
                self.saves.push((login.into(), edits.remove(done).0, at));
            } else if is_on_shift && dice.u32(..[4, 25, u32::MAX][edits.len()]) == 0 {
                let refno = 1000 + self.opens.len() as i64;
                let length = if dice.u32(..12) == 0 {
                    dice.i64(130..if never_leaves { 2000 } else { 400 })
                } else {
                    dice.i64(2..25)
                };
                self.opens.push((login.into(), refno, at));
                edits.push((refno, at, minute + length));
            } else if dice.u32(..45) == 0 {
                // A break, which by the threshold's definition is shorter than it.
                next = minute + dice.i64(20..110);
            }
        }
        self.hold(login, edits.into_iter(), true);
        self.visits.extend(visit);
    }

    fn hold(&mut self, login: &str, edits: impl Iterator<Item = (i64, i64, i64)>, is_live: bool) {
        self.locks.extend(edits.map(|(refno, since, _)| Held {
            refno,
            login: login.into(),
            since,
            is_live,
        }));
    }
}
