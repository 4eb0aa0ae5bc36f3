//! Finding the tables of documents and those in which people leave traces.

use chrono::TimeDelta;

use super::Surveyor;
use super::people::{Peek, People};
use crate::config::{
    ColumnName, ContextMapping, DocumentMapping, HistoryMapping, Mapping, TableName, TraceMapping,
};
use crate::evidence::numbering_key;
use crate::lock::{Instant, Zone};
use crate::setup::guess::{self, Picker, rank};
use crate::setup::{Proof, Standing};
use crate::store::Kind::{Guid, Number, Other, Text, Time};
use crate::store::Value;

/// The most tables that are looked into, for documents and for traces. An ERP has hundreds.
const CANDIDATES: (usize, usize) = (40, 500);

/// The most of each that are proposed, since each costs a query.
const PROPOSALS: (usize, usize) = (6, 8);

/// A table whose name does not suggest traces must have been written to within this.
const IN_USE: TimeDelta = TimeDelta::days(4);

/// A table of traces that could be mapped.
struct Found {
    traces: TraceMapping,
    text: Vec<ColumnName>,
    /// A second column of people, which some rows have in place of the first.
    also: Option<TraceMapping>,
    people: usize,
}

/// A column of a table that has a row for each document, which is moved on as it is worked on.
fn changing(table: &TableName, key: &ColumnName, at: ColumnName, label: &str) -> HistoryMapping {
    let traces =
        TraceMapping { key: Some(key.clone()), rows_change: true, ..TraceMapping::new(table, at) };
    HistoryMapping { traces, label: label.into(), text: Vec::new() }
}

impl Surveyor<'_> {
    /// The tables that seem to fit, as ones that only protect. One that can't be looked into is
    /// passed over.
    pub(super) async fn context(
        &self,
        mapping: &Mapping,
        people: &People,
        now: (Instant, Zone),
    ) -> ContextMapping {
        let key = [&*mapping.locks.key.0.to_lowercase(), "refno"].map(String::from);
        let key = key.each_ref().map(String::as_str);
        let mut context = ContextMapping::default();
        let changes = self.documents(&mut context, &key).await;

        let is_mapped = |table: &TableName| {
            *table == mapping.locks.table
                || mapping.sessions.iter().any(|log| log.table == *table)
                || context.documents.iter().any(|documents| documents.table == *table)
                || table.to_string().contains(&format!("{}.", mapping.audit_schema))
                || table.bare().starts_with(&format!("{}_audit", mapping.audit_schema))
        };
        let fit = |table: &TableName| {
            rank(table.bare(), guess::TRACE_TABLE).map_or((true, None), |fit| (false, Some(fit)))
        };
        let mut tables = Vec::from_iter(self.tables.iter().filter(|table| !is_mapped(table)));
        tables.sort_by_cached_key(|table| fit(table));
        let mut found = Vec::new();
        for table in tables.into_iter().take(CANDIDATES.1) {
            found.extend(self.traces(table, &key, people, now).await);
        }
        // The vendor's own come first, and then those that know the most people.
        found.sort_by_key(|found| {
            (!found.traces.table.bare().starts_with('_'), std::cmp::Reverse(found.people))
        });
        for Found { traces, text, also, .. } in found.into_iter().take(PROPOSALS.1) {
            if traces.key.is_some() {
                let label = guess::HISTORY_LABELS
                    .iter()
                    .find(|(name, _)| traces.table.bare().eq_ignore_ascii_case(name));
                context.history.push(HistoryMapping {
                    label: label.map_or("logged", |(_, label)| label).into(),
                    traces,
                    text,
                });
            } else {
                context.activity.push(traces);
            }
            context.activity.extend(also);
        }
        context.history.extend(changes);
        context.history.extend(self.heartbeats(mapping).await);
        context
    }

    /// The tables that are named like logs of people's work, and have no time that can be used.
    pub(super) async fn unusable_tables(&self, mapping: &Mapping) -> Vec<Proof> {
        let (mut proofs, logs) = (
            Vec::new(),
            self.tables.iter().filter(|t| rank(t.bare(), guess::TRACE_TABLE).is_some()),
        );
        for table in logs
            .filter(|&table| mapping.context.traces().all(|traces| traces.table != *table))
            .take(CANDIDATES.0)
        {
            let mut columns = Picker::new(self.catalogue.columns(table).await.unwrap_or_default());
            if columns.of_kinds(&[Time]).next().is_none()
                && columns.pick(guess::LOGIN, &[Text]).is_some()
            {
                let finding = format!(
                    "{table} has no column with a date and a time, so its rows protect no lock. A view with one would."
                );
                proofs.push(Proof { standing: Standing::Refuted, finding });
            }
        }
        proofs
    }

    /// Adds the tables of documents, and returns their times of the last change.
    async fn documents(&self, context: &mut ContextMapping, key: &[&str]) -> Vec<HistoryMapping> {
        // The vendor's documents are in tables that begin with a d.
        let is_named = |table: &TableName| rank(table.bare(), guess::DOCUMENT_TABLE).is_some();
        let is_documents = |table: &&TableName| {
            (table.bare().starts_with(['d', 'D']) || is_named(table))
                && rank(table.bare(), guess::TRACE_TABLE).is_none()
        };
        let (mut tables, mut changes) =
            (Vec::from_iter(self.tables.iter().filter(is_documents)), Vec::new());
        tables.sort_by_key(|table| (!is_named(table), table.bare().len()));
        for table in tables.into_iter().take(CANDIDATES.0) {
            let mut columns = Picker::new(self.catalogue.columns(table).await.unwrap_or_default());
            let found =
                columns.pick(key, &[Number, Guid, Text]).zip(columns.pick(guess::NUMBER, &[Text]));
            if let Some((key, number)) = found.filter(|_| context.documents.len() < PROPOSALS.0) {
                changes.extend(
                    columns
                        .pick(guess::CHANGED, &[Time])
                        .map(|at| changing(table, &key, at, "last changed")),
                );
                context.documents.push(DocumentMapping { table: table.clone(), key, number });
            }
        }
        changes
    }

    /// The lock table's further times that show a lock to be in use.
    async fn heartbeats(&self, Mapping { locks, .. }: &Mapping) -> Vec<HistoryMapping> {
        let mut columns =
            Picker::new(self.catalogue.columns(&locks.table).await.unwrap_or_default());
        columns.take(&locks.since);
        let lease = columns.pick(guess::EXPIRES, &[Time]).map(|at| (at, "its lease ends"));
        let renewed = columns
            .pick(&[guess::LAST_SEEN, guess::CHANGED].concat(), &[Time])
            .map(|at| (at, "lock renewed"));
        lease
            .into_iter()
            .chain(renewed)
            .map(|(at, label)| changing(&locks.table, &locks.key, at, label))
            .collect()
    }

    async fn traces(
        &self,
        table: &TableName,
        key: &[&str],
        people: &People,
        now: (Instant, Zone),
    ) -> Option<Found> {
        let is_named = rank(table.bare(), guess::TRACE_TABLE).is_some();
        let columns = Picker::new(self.catalogue.columns(table).await.ok()?);
        columns.of_kinds(&[Time]).next()?;
        if !is_named {
            // Only where looking is cheap, and likely to find something.
            columns
                .ranked(&[guess::LOGIN, guess::USER_ID].concat(), &[], &[Text, Number, Guid])
                .first()?;
            numbering_key(self.catalogue, table, &self.catalogue.survey(table).await.ok()?)
                .await
                .ok()??;
        }
        let mut peek = self.peek(table).await.ok()?;
        let (at, newest) = written_at(&peek, now)?;
        let rows_change = rank(&at.0, &[guess::LAST_SEEN, guess::CHANGED].concat()).is_some()
            && (!is_named
                || peek.unused.of_kinds(&[Time]).count() > 1
                || guess::is_last_seen(&at.0));
        let key = peek.unused.pick(key, &[Number, Guid, Text]).filter(|_| !rows_change);
        let who = peek.who(people);
        let known =
            who.as_ref().map_or(0, |who| people.known_among(who, peek.distinct(who.column())));
        let is_in_use = known > 0 && (rows_change || newest > Some(now.0 - IN_USE));
        if !(is_named && (who.is_some() || key.is_some()) || is_in_use) {
            return None;
        }
        let has_gaps = who
            .as_ref()
            .is_some_and(|who| peek.values(who.column()).any(|value| value.text().is_none()));
        let second = peek
            .who(people)
            .filter(|who| has_gaps && people.known_among(who, peek.distinct(who.column())) > 0);
        let traces = TraceMapping { key, who, rows_change, ..TraceMapping::new(table, at) };
        let text =
            guess::WHAT_HAPPENED.iter().filter_map(|words| peek.unused.pick(words, &[Text, Other]));
        let also = second.map(|who| TraceMapping { key: None, who: Some(who), ..traces.clone() });
        Some(Found { text: text.collect(), traces, also, people: known })
    }
}

/// The column that says when a row was last written, with its newest time. It is the one that is
/// most often a row's latest, leaving out dates and plans.
fn written_at(peek: &Peek, (now, zone): (Instant, Zone)) -> Option<(ColumnName, Option<Instant>)> {
    let times = |column: &ColumnName| peek.values(column).map(Value::time);
    let is_moment = |column: &&ColumnName| {
        let is_planned = |time| zone.instant(time) > now + TimeDelta::hours(3);
        let (all, odd) = (
            times(column).flatten().count(),
            times(column).flatten().filter(|&t| t.is_bare_date() || is_planned(t)).count(),
        );
        odd * 10 <= all && rank(&column.0, guess::EXPIRES).is_none()
    };
    let columns = Vec::from_iter(peek.unused.of_kinds(&[Time]).filter(is_moment));
    let merit = |column: &&ColumnName| {
        let is_later = |other: &&ColumnName| {
            times(column).zip(times(other)).filter(|(own, other)| own > other).count()
        };
        let fit =
            rank(&column.0, guess::STARTED).filter(|_| rank(&column.0, guess::NOT_TAKEN).is_none());
        (
            guess::is_last_seen(&column.0),
            columns.iter().map(is_later).sum::<usize>(),
            fit.map(std::cmp::Reverse),
        )
    };
    let best = columns.iter().copied().max_by_key(merit)?;
    Some((best.clone(), times(best).flatten().map(|time| zone.instant(time)).max()))
}
