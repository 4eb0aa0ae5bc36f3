//! The History view's entries and cursor.

use tui_input::Input;

use super::cursor::Cursor;
use crate::desk::{Directory, History};
use crate::store::Entry;

#[derive(Default)]
pub(super) struct Records {
    pub find: Input,
    /// What was found, unless the search is still under way.
    pub found: Option<(History, Directory)>,
    pub cursor: Cursor,
}

impl Records {
    pub fn entries(&self) -> &[Entry] {
        self.found.as_ref().map_or(&[], |(history, _)| &history.entries)
    }

    pub fn selected(&self) -> Option<&Entry> {
        self.entries().get(self.cursor.index)
    }

    /// Drops what was found, until the next answer.
    pub fn forget(&mut self) {
        (self.found, self.cursor) = (None, Cursor::default());
    }

    /// The cursor stays on its entry.
    pub fn show(&mut self, history: History, directory: Directory) {
        let is_selected =
            |entry: &Entry| self.selected().is_some_and(|selected| selected.id == entry.id);
        let position = history.entries.iter().position(is_selected);
        self.cursor.follow(position, history.entries.len());
        self.found = Some((history, directory));
    }
}
