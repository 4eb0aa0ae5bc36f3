//! Finding the tables of documents and those in which people leave traces.

use super::Surveyor;
use super::people::People;
use crate::config::{
    ContextMapping, DocumentMapping, HistoryMapping, Mapping, TableName, TraceMapping,
};
use crate::setup::guess::{self, Picker, rank};
use crate::store::Kind::{Guid, Number, Other, Text, Time};

/// The most tables of each kind that are looked into. An ERP has hundreds.
const CANDIDATES: usize = 40;

/// The most that are proposed, since each costs a query.
const PROPOSALS: usize = 6;

impl Surveyor<'_> {
    /// The tables that seem to fit, as ones that only protect. One that can't be looked into is
    /// passed over.
    pub(super) async fn context(&self, mapping: &Mapping, people: &People) -> ContextMapping {
        let key = [&*mapping.locks.key.0.to_lowercase(), "refno"].map(String::from);
        let key = key.each_ref().map(String::as_str);
        let mut context = ContextMapping::default();

        let is_mapped = |table: &TableName| {
            *table == mapping.locks.table || mapping.sessions.iter().any(|log| log.table == *table)
        };
        let logs = self.tables.iter().filter(|table| !is_mapped(table));
        let mut logs =
            Vec::from_iter(logs.filter_map(|t| Some((rank(t.bare(), guess::TRACE_TABLE)?, t))));
        logs.sort_by_key(|(rank, _)| *rank);
        for (_, table) in logs.into_iter().take(CANDIDATES) {
            if context.traces().count() < PROPOSALS {
                self.add_traces(&mut context, table, &key, people).await;
            }
        }

        // The vendor's documents are in tables that begin with a d.
        let is_named = |table: &TableName| rank(table.bare(), guess::DOCUMENT_TABLE).is_some();
        let is_documents =
            |table: &&TableName| table.bare().starts_with(['d', 'D']) || is_named(table);
        let mut tables: Vec<_> = self.tables.iter().filter(is_documents).collect();
        tables.sort_by_key(|table| (!is_named(table), table.bare().len()));
        for table in tables.into_iter().take(CANDIDATES) {
            let mut columns = Picker::new(self.catalogue.columns(table).await.unwrap_or_default());
            let found =
                columns.pick(&key, &[Number, Guid, Text]).zip(columns.pick(guess::NUMBER, &[Text]));
            if let Some((key, number)) = found.filter(|_| context.documents.len() < PROPOSALS) {
                context.documents.push(DocumentMapping { table: table.clone(), key, number });
            }
        }
        context
    }

    async fn add_traces(
        &self,
        context: &mut ContextMapping,
        table: &TableName,
        key: &[&str],
        people: &People,
    ) -> Option<()> {
        let mut peek = self.peek(table).await.ok()?;
        let at = peek
            .unused
            .pick_unless(guess::STARTED, guess::NOT_TAKEN, &[Time])
            .or_else(|| peek.unused.any(Time))?;
        let key = peek.unused.pick(key, &[Number, Guid, Text]);
        let who = peek.who(people);
        let traces = TraceMapping {
            table: table.clone(),
            key,
            at,
            who,
            timezone: None,
            records_activity: false,
        };
        if traces.key.is_some() {
            let label = guess::HISTORY_LABELS
                .iter()
                .find(|(name, _)| table.bare().eq_ignore_ascii_case(name));
            let text = guess::WHAT_HAPPENED
                .iter()
                .filter_map(|words| peek.unused.pick(words, &[Text, Other]));
            let label = label.map_or("logged", |(_, label)| label).into();
            context.history.push(HistoryMapping { traces, label, text: text.collect() });
        } else if traces.who.is_some() {
            context.activity.push(traces);
        }
        Some(())
    }
}
