//! Data to stdout in the format that was asked for, and everything else to stderr.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ValueEnum;

use super::Exit;
use crate::desk::Report;
use crate::output::{Object, Record, write_csv, write_excel, write_json, write_table};
use crate::store::Outcome;
use crate::text::clean;

/// Above this many outcomes, their totals follow them.
const MANY: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Excel,
}

/// The option of every command that prints data.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(super) struct Output {
    /// How to print the result. excel is CSV that opens with a double click
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub format: Format,
}

/// A line on stderr. If nobody is listening there, there is nobody to tell.
pub(super) fn say(text: impl AsRef<str>) {
    writeln!(io::stderr(), "{}", clean(text.as_ref())).ok();
}

static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether stdout has turned out to be a closed pipe.
pub(super) fn nobody_reads() -> bool {
    PIPE_CLOSED.load(Ordering::Relaxed)
}

/// Writes to stdout. A closed pipe is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            PIPE_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        done => done,
    }
}

impl Output {
    /// Prints records. `for_people` writes the table format.
    pub fn records<R: Record>(
        self,
        records: &[R],
        for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        print(|out| match self.format {
            Format::Table => for_people(out),
            Format::Json => write_json(out, &Vec::from_iter(records.iter().map(Object))),
            Format::Csv => write_csv(out, records),
            Format::Excel => write_excel(out, records),
        })
    }

    /// Prints records as a table with a heading, or says `if_empty` where there are none.
    pub fn table<R: Record, const N: usize>(
        self,
        records: &[R],
        heading: [&str; N],
        row: impl Fn(&R) -> [String; N],
        if_empty: &str,
    ) -> io::Result<()> {
        self.records(records, |out| {
            if records.is_empty() {
                if_empty.lines().for_each(say);
                return Ok(());
            }
            write_table(out, heading, records.iter().map(row))
        })
    }

    /// Prints each lock's outcome.
    pub fn reports(self, reports: &[Report]) -> io::Result<Exit> {
        let row = |report: &Report| {
            let login = report.login.as_deref().unwrap_or_default();
            [&report.refno, login, report.outcome.name(), &report.detail].map(String::from)
        };
        self.table(reports, ["REFNO", "LOGIN", "OUTCOME", "DETAIL"], row, "")?;
        if self.format == Format::Table && reports.len() > MANY {
            let total = |outcome| reports.iter().filter(|report| report.outcome == outcome).count();
            let totals = Outcome::ALL.into_iter().map(|outcome| (total(outcome), outcome));
            let totals =
                totals.filter(|&(n, _)| n > 0).map(|(n, outcome)| format!("{n} {outcome}"));
            say(format!("In all: {}.", Vec::from_iter(totals).join(", ")));
        }
        Ok(if reports.iter().all(|report| report.outcome.is_done()) {
            Exit::Done
        } else {
            Exit::NotDone
        })
    }
}
