//! Times as the database holds them, and the zone that turns them into instants.

use chrono::{
    DateTime, Datelike, FixedOffset, Local, MappedLocalTime, NaiveDate, NaiveDateTime, Offset,
    SecondsFormat, TimeDelta, TimeZone, Utc,
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

/// A point in time.
pub type Instant = DateTime<Utc>;

/// A time column's value, as the exact text that the database gave for it.
///
/// It stays text because SQL Server's `datetime` does not survive a trip through a parameter:
/// a guarded delete compares this token, not a time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(pub String);

impl Stamp {
    /// The value that the database orders by: the wall clock, or UTC if the text has an offset.
    pub fn naive(&self) -> Option<NaiveDateTime> {
        self.wall_clock().or_else(|| Some(self.with_offset()?.naive_utc()))
    }

    fn wall_clock(&self) -> Option<NaiveDateTime> {
        // The RFC 3339 parser takes `T` or a space and any fraction, and is chrono's fastest.
        let mut text = [b'Z'; 32];
        text.get_mut(..self.0.len())?.copy_from_slice(self.0.as_bytes());
        let utc = DateTime::parse_from_rfc3339(str::from_utf8(text.get(..=self.0.len())?).ok()?);
        Some(utc.ok()?.naive_utc())
    }

    fn with_offset(&self) -> Option<Instant> {
        // SQL Server's range. Far beyond it, date arithmetic overflows.
        self.0.parse().ok().filter(|at: &Instant| (1..=9999).contains(&at.year()))
    }
}

/// The zone in which the application writes its times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// The configured zone.
    Named(Tz),
    /// This machine's zone, whose offset agrees with the server's.
    Machine,
    /// Only the server's present offset is known.
    Offset(FixedOffset),
}

impl Zone {
    /// Picks the zone from the setting and the server's clock.
    pub fn choose(configured: Option<Tz>, clock: DateTime<FixedOffset>) -> Self {
        match configured {
            Some(zone) => Self::Named(zone),
            None if Self::Machine.local(clock.to_utc()).offset() == clock.offset() => Self::Machine,
            None => Self::Offset(*clock.offset()),
        }
    }

    /// Extra silence to ask for when a clock change can't be ruled out.
    pub fn margin(self) -> TimeDelta {
        TimeDelta::hours(matches!(self, Self::Offset(_)).into())
    }

    /// The instant that a stamp stands for, or `None` if it is not a time.
    pub fn read(self, stamp: &Stamp) -> Option<Instant> {
        match (stamp.wall_clock(), self) {
            (None, _) => stamp.with_offset(),
            (Some(wall), Self::Named(zone)) => Some(latest(&zone, wall)),
            (Some(wall), Self::Machine) => Some(latest(&Local, wall)),
            (Some(wall), Self::Offset(offset)) => Some(latest(&offset, wall)),
        }
    }

    /// An instant as this zone's clocks show it.
    pub fn local(self, at: Instant) -> DateTime<FixedOffset> {
        match self {
            Self::Named(zone) => at.with_timezone(&zone).fixed_offset(),
            Self::Machine => at.with_timezone(&Local).fixed_offset(),
            Self::Offset(offset) => at.with_timezone(&offset),
        }
    }

    /// An instant for scripts.
    pub fn rfc3339(self, at: Instant) -> String {
        self.local(at).to_rfc3339_opts(SecondsFormat::AutoSi, false)
    }

    /// An instant to the minute.
    pub fn minute(self, at: Instant) -> String {
        self.local(at).format("%F %R").to_string()
    }

    /// The instant at which a day begins.
    pub fn start_of(self, day: NaiveDate) -> Option<Instant> {
        self.read(&Stamp(format!("{day}T00:00:00")))
    }

    /// An instant for people, with as much of the date as tells it from `now`.
    pub fn brief(self, at: Instant, now: Instant) -> String {
        let (at, now) = (self.local(at), self.local(now));
        let format = if at.date_naive() == now.date_naive() {
            "%H:%M"
        } else if at.year() == now.year() || (now - at).num_days().abs() < 90 {
            "%-d %b %H:%M"
        } else {
            "%-d %b %Y"
        };
        at.format(format).to_string()
    }
}

/// The latest instant that a wall-clock time can mean, so that doubt makes a lock younger.
fn latest<Z: TimeZone>(zone: &Z, wall: NaiveDateTime) -> Instant {
    match zone.from_local_datetime(&wall) {
        MappedLocalTime::Single(at) => at.to_utc(),
        MappedLocalTime::Ambiguous(a, b) => a.to_utc().max(b.to_utc()),
        // A skipped hour: written by a clock that had not been put forward yet.
        MappedLocalTime::None => {
            let before = zone.offset_from_utc_datetime(&(wall - TimeDelta::days(1)));
            (wall - before.fix()).and_utc()
        }
    }
}
