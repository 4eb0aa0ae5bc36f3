//! The table of holders, and the selected one's locks.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};

use super::details;
use super::grid::{self, Column, Grid};
use super::theme::{self, GREY, ORANGE, RED};
use crate::lock::Holder;
use crate::text::{count, short};
use crate::tui::App;

/// What the other columns leave for these two on a screen 80 wide.
const NAME_AND_PHONE: usize = 27;

pub fn draw(frame: &mut Frame<'_>, area: Rect, app: &App) {
    let cursor = app.holders.cursor;
    let holders =
        app.list.board().into_iter().flat_map(|board| app.holders.rows_from(cursor.top, board));
    let holders: Vec<_> = holders.take(grid::page(area)).collect();
    // Part of a name is still of use, and part of a phone number is not.
    let phones = holders
        .iter()
        .filter_map(|holder| app.directory.person(Some(holder.login()))?.phone.as_ref());
    let phone = phones.map(String::len).max().unwrap_or(0).clamp(9, 20);
    let grid = Grid::fit(
        [
            Column::new("Login", 12, 24, 0),
            Column::new("Name", NAME_AND_PHONE - phone, 30, 2).only_if(app.has_people),
            Column::new("Phone", phone, phone, 1).only_if(app.has_people),
            Column::new("Locks", 5, 5, 0).right(),
            Column::new("Orphaned", 8, 8, 0).right(),
            Column::new("Oldest", 7, 7, 0).right(),
            Column::new("Heard", 7, 7, 3).right(),
        ],
        area,
    );
    let rows = (cursor.top..)
        .zip(holders)
        .map(|(index, holder)| row(app, &grid, holder, index == cursor.index));
    let empty = ("No holder to show.".into(), Style::new().fg(GREY));
    grid.draw(frame, area, grid::panel(app, None), (cursor, app.holders.rows.len()), rows, empty);
}

fn row(app: &App, grid: &Grid<7>, holder: Holder<'_>, selected: bool) -> Line<'static> {
    let (oldest, person) =
        (holder.oldest(), app.directory.person(Some(holder.login())).cloned().unwrap_or_default());
    let style = if oldest.past_threshold { Style::new().fg(ORANGE).bold() } else { Style::new() };
    let cell = |text: Option<String>| Span::from(text.unwrap_or("–".into()));
    let cells = [
        holder.login().into(),
        cell(person.name),
        cell(person.phone),
        holder.cases().len().to_string().into(),
        match holder.orphaned() {
            0 => "–".into(),
            n => format!("✖ {n}").fg(RED),
        },
        cell(oldest.age().map(short)).style(style),
        cell(holder.last_heard().map(|heard| theme::ago(oldest.now - heard))),
    ];
    grid.row(
        [" ".into(), Span::styled(if oldest.past_threshold { "!" } else { " " }, style)],
        cells,
        selected,
    )
}

pub fn draw_details(frame: &mut Frame<'_>, area: Rect, app: &App) {
    let holder = app.selected_holder();
    let inner = details::open(
        frame,
        area,
        holder
            .map(|holder| format!("{} · {}", holder.login(), count(holder.cases().len(), "lock"))),
    );
    let Some(holder) = holder else { return };
    let mut lines = details::contact(app, holder.oldest(), inner.width.into());
    lines.extend(details::locks(app, holder.cases().take(inner.height.into())));
    frame.render_widget(Text::from(lines), inner);
}
