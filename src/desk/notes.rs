//! What the application's logs say happened to a document. None of it bears on a verdict.

use std::slice;

use super::Desk;
use super::directory::{fault, filled};
use crate::config::HistoryMapping;
use crate::lock::{Note, Stamp, Zone};
use crate::store::Lookup;

/// How many of a document's newest rows are taken from each log.
const NOTES: u16 = 8;

/// What the logs say happened to one document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The lines for its timeline.
    pub lines: Vec<Note>,
    /// Why some are missing.
    pub faults: Vec<String>,
}

impl Desk {
    /// A document's recent history.
    pub async fn notes(&self, key: &String, zone: Zone) -> Notes {
        let mut notes = Notes::default();
        for log in &self.mapping.context.history {
            let filter = Some((&log.key, slice::from_ref(key)));
            let lookup = Lookup {
                table: &log.table,
                columns: &log.columns(),
                filter,
                last_by: Some(&log.at),
                limit: NOTES,
            };
            match self.catalogue.lookup(lookup).await {
                Ok(rows) => notes
                    .lines
                    .extend(rows.into_iter().rev().filter_map(|row| note(log, row, zone))),
                Err(error) => notes.faults.push(fault(&log.table, &error)),
            }
        }
        notes
    }
}

fn note(log: &HistoryMapping, row: Vec<Option<String>>, zone: Zone) -> Option<Note> {
    let mut values = row.into_iter().map(filled);
    let at = zone.read(&Stamp(values.next()??))?;
    let login = if log.login.is_some() { values.next().flatten() } else { None };
    let what: Vec<_> = values.flatten().collect();
    let text = [
        Some(log.label.clone()),
        (!what.is_empty()).then(|| what.join(" · ")),
        login.map(|login| format!("({login})")),
    ];
    Some(Note { at, text: Vec::from_iter(text.into_iter().flatten()).join(" ") })
}
