//! Proposing a mapping from a database's names, types and newest rows.

use chrono::{DateTime, FixedOffset, NaiveDateTime, TimeDelta};
use chrono_tz::Tz;

use super::Section;
use super::guess::{self, Picker, rank};
use crate::config::{ColumnName, TableName};
use crate::lock::{Stamp, Zone};
use crate::store::Kind::{Id, Text, Time};
use crate::store::{Catalogue, Fault, Lookup, StoreError, Survey};

const SAMPLE: u16 = 500;

/// Reads a catalogue and proposes sections of the configuration.
pub struct Surveyor<'a> {
    pub(super) catalogue: &'a dyn Catalogue,
    pub(super) tables: Vec<TableName>,
}

/// What a session log's columns seem to be. Whether it records activity, they can't tell.
#[derive(Clone, Debug, Default)]
pub struct LogGuess {
    table: Option<TableName>,
    login: Option<ColumnName>,
    started: Option<ColumnName>,
    last_seen: Option<ColumnName>,
    ended: Option<ColumnName>,
    session: Option<ColumnName>,
    event: Option<ColumnName>,
    sign_out: Vec<String>,
    host: Option<ColumnName>,
    /// Whether it has a single time, so that its rows could be events.
    one_time: bool,
    /// The times in its newest rows.
    pub stamps: Vec<Stamp>,
}

impl<'a> Surveyor<'a> {
    /// Where no table is named, it chooses among these.
    pub fn among(catalogue: &'a dyn Catalogue, tables: Vec<TableName>) -> Self {
        Self { catalogue, tables }
    }

    /// The table that was named, or else the one whose name fits best.
    pub(super) fn table(&self, named: Option<&TableName>, words: &[&str]) -> Option<TableName> {
        let ranked =
            self.tables.iter().filter_map(|table| Some((rank(table.bare(), words)?, table)));
        named.or(ranked.min_by_key(|(rank, _)| *rank).map(|(_, table)| table)).cloned()
    }

    async fn survey(&self, table: &TableName) -> Result<(Picker, Survey), StoreError> {
        let columns = self.catalogue.columns(table).await?;
        if columns.is_empty() {
            return Err(Fault::Mapping.saying(format!("This login sees no table {table}.")));
        }
        Ok((Picker::new(columns), self.catalogue.survey(table).await?))
    }

    /// The `[locks]` section.
    pub async fn locks(&self, named: Option<&TableName>) -> Result<Section, StoreError> {
        let table = self.table(named, guess::LOCK_TABLE).ok_or_else(|| {
            Fault::Mapping.saying(
                "No table here looks like a lock table: check the database and the login's \
                 rights, or name it with --set locks.table=NAME.",
            )
        })?;
        let (mut columns, survey) = self.survey(&table).await?;
        let unique = survey.indexes.iter().find(|index| index.unique && index.columns.len() == 1);
        let key =
            columns.pick(guess::KEY, &[Id, Text]).or(unique.map(|index| index.columns[0].clone()));
        let login = columns.pick(guess::LOGIN, &[Text, Id]);
        // A lease is never proposed: any past time in a column mistaken for one orphans a live lock.
        columns.pick_unless(guess::EXPIRES, &["od", "from"], &[Time]);
        let since = columns.pick(guess::STARTED, &[Time]).or_else(|| columns.any(Time));
        Ok(Section::new("[locks]", "")
            .naming("table", Some(&table), "")
            .naming("key", key.as_ref(), "the document")
            .naming("login", login.as_ref(), "who holds the lock")
            .naming("since", since.as_ref(), "when it was taken")
            .with("expires", None::<String>, "when its lease runs out, if locks are leases"))
    }

    /// The session log's columns, checked against its newest rows.
    pub async fn log(
        &self,
        named: Option<&TableName>,
        now: NaiveDateTime,
    ) -> Result<LogGuess, StoreError> {
        let Some(table) = self.table(named, guess::LOG_TABLE) else {
            return Ok(LogGuess::default());
        };
        let (mut columns, survey) = self.survey(&table).await?;
        // A planned expiry is neither activity nor an end.
        while columns.pick(guess::EXPIRES, &[Time]).is_some() {}
        let mut log = LogGuess {
            login: columns.pick_unless(
                guess::LOGIN,
                &[guess::HOST, &["agent"]].concat(),
                &[Text, Id],
            ),
            ended: columns.pick(guess::ENDED, &[Time]),
            last_seen: columns.pick_unless(
                guess::LAST_SEEN,
                &["login", "logon", "logowan", "zalog"],
                &[Time],
            ),
            started: columns.pick(guess::STARTED, &[Time]).or_else(|| columns.any(Time)),
            host: columns.pick(guess::HOST, &[Text]),
            event: columns.pick_unless(guess::EVENT, &["id"], &[Text]),
            session: columns.pick(guess::SESSION, &[Text, Id]),
            ..LogGuess::default()
        };
        log.one_time = log.last_seen.is_none() && log.ended.is_none();
        // An id that no two rows share is the row's, not a session's.
        log.session.take_if(|id| {
            survey.indexes.iter().any(|i| i.unique && i.columns.len() == 1 && i.starts_with(&[id]))
        });
        if let Some(started) = log.started.clone() {
            let sampled = [&log.started, &log.last_seen, &log.ended, &log.event];
            let columns = &sampled.map(|column| column.as_ref().unwrap_or(&started));
            let lookup = Lookup {
                table: &table,
                columns,
                filter: None,
                last_by: Some(&started),
                limit: SAMPLE,
            };
            let rows = self.catalogue.lookup(lookup).await?;
            log.weigh(&rows, now);
        }
        Ok(LogGuess { table: Some(table), ..log })
    }
}

impl LogGuess {
    /// Drops what the rows of (started, last seen, ended, event) do not bear out.
    fn weigh(&mut self, rows: &[Vec<Option<String>>], now: NaiveDateTime) {
        let stamp = |row: &[Option<String>], index: usize| row[index].clone().map(Stamp);
        let time = |row: &[Option<String>], index| stamp(row, index)?.naive();
        self.stamps =
            rows.iter().flat_map(|row| [stamp(row, 0), stamp(row, 1)]).flatten().collect();

        if rows.iter().all(|row| time(row, 1) <= time(row, 0)) {
            self.last_seen = None;
        }
        // An "end" may really be the last activity. Taken for an end, it would orphan the locks of
        // people who are at work. So some row must be open, and the name or a column of activity
        // beside it must leave no doubt.
        let far_ahead = Some(now + TimeDelta::days(2));
        let is_open = |row: &Vec<_>| time(row, 2) < time(row, 0) || time(row, 2) > far_ahead;
        let is_plain =
            |end: &ColumnName| self.last_seen.is_some() || rank(&end.0, guess::SIGN_OUT).is_some();
        self.ended = self.ended.take().filter(|end| is_plain(end) && rows.iter().any(is_open));
        let kinds = rows.iter().filter_map(|row| row[3].as_deref()).map(str::trim);
        self.sign_out =
            kinds.filter(|kind| guess::is_sign_out_event(kind)).map(Into::into).collect();
        self.sign_out.sort();
        self.sign_out.dedup();
    }

    /// The question that the columns can't answer, where its answer would change the mapping.
    pub fn question(&self) -> Option<String> {
        let table = self.table.as_ref()?;
        match &self.last_seen {
            Some(column) => Some(format!("Is {table}.{column} updated all the while that a person works?")),
            None => self.one_time.then(|| format!("Does {table} get new rows all the while that a person works, not only at sign-in?")),
        }
    }

    /// The `[sessions]` section.
    pub fn section(&self, records_activity: bool) -> Section {
        let note = if records_activity && self.question().is_some() {
            "The log records activity, so long silence in it shows that a holder has gone."
        } else {
            "The log counts as sign-ins only, so silence in it proves nothing."
        };
        let section = Section::new("[sessions]", note)
            .naming("table", self.table.as_ref(), "the session log")
            .naming("login", self.login.as_ref(), "whose row it is");
        let section = if records_activity && self.one_time {
            let signs_out = self.session.is_some() && !self.sign_out.is_empty();
            section
                .naming("at", self.started.as_ref(), "when the event happened")
                .naming("session", self.session.as_ref(), "the id of its session")
                .naming("event", self.event.as_ref().filter(|_| signs_out), "the kind of event")
                .with(
                    "sign_out",
                    signs_out.then(|| self.sign_out.clone()),
                    "the kinds that end a session, as a list",
                )
        } else {
            section
                .naming("started", self.started.as_ref(), "the sign-in")
                .naming(
                    "last_seen",
                    self.last_seen.as_ref().filter(|_| records_activity),
                    "the newest activity, if it is kept up to date",
                )
                .naming("ended", self.ended.as_ref(), "the sign-out, empty while signed in")
        };
        section.naming("host", self.host.as_ref(), "the workstation or address")
    }
}

/// The zone that the application seems to write in.
///
/// A zone too far east would make every lock look older. So one that differs from the server's
/// is proposed only when the stamps would otherwise lie in the future.
pub fn propose_zone(
    clock: DateTime<FixedOffset>,
    machine: Option<Tz>,
    stamps: &[Stamp],
) -> Option<Tz> {
    let now = clock.to_utc();
    let fits = |zone: &Tz| {
        let ahead = |stamp| Some(Zone::Named(*zone).read(stamp)? - now);
        !stamps
            .iter()
            .filter_map(ahead)
            .any(|by| by > TimeDelta::minutes(5) && by < TimeDelta::hours(15))
    };
    let offset = |zone: &Tz| Zone::Named(*zone).local(now).offset().local_minus_utc();
    let server = clock.offset().local_minus_utc();
    let candidates = machine.into_iter().chain([chrono_tz::Europe::Warsaw, chrono_tz::UTC]);
    let server_fits = stamps.iter().filter_map(Stamp::naive).all(|time| {
        let by = time - clock.naive_local();
        by <= TimeDelta::minutes(5) || by >= TimeDelta::hours(15)
    });
    candidates
        .filter(|zone| fits(zone) && (offset(zone) == server || !server_fits))
        .min_by_key(|zone| (offset(zone) != server, offset(zone)))
}
