//! `lockdesk sweep`.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::args::Global;
use super::print::{Output, nobody_reads, say};
use super::{Exit, open, release};
use crate::config::parse_duration;
use crate::desk::{Desk, Observer, Report, Sweep};
use crate::signal::Signals;
use crate::store::{Fault, Outcome, Scope, StoreError};
use crate::text::count;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Release them. Without this, only show what would go
    #[arg(long, short)]
    yes: bool,
    /// With more orphans than this, release none and exit with 3
    #[arg(long, value_name = "N", default_value_t = 100)]
    max: usize,
    /// Keep running, and sweep this often, such as 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    every: Option<Duration>,
    #[command(flatten)]
    output: Output,
}

struct Sweeper<'a> {
    args: &'a Args,
    desk: Desk,
    observer: Observer,
    signals: Signals,
    stop: CancellationToken,
}

pub(super) async fn run(global: &Global, args: &Args) -> anyhow::Result<Exit> {
    let opened = open::configure(global)?.open().await?;
    opened.demo.filter(|_| args.every.is_some()).map(|demo| tokio::spawn(demo.run()));
    let mut sweeper = Sweeper {
        args,
        desk: opened.desk,
        observer: Observer::new(args.every.unwrap_or_default()),
        signals: Signals::listen()?,
        stop: CancellationToken::new(),
    };
    let Some(every) = args.every else { return sweeper.round().await };
    while !sweeper.stop.is_cancelled() {
        let next = Instant::now() + every;
        match sweeper.round().await {
            Ok(_) => {}
            // Trying a refused login again would lock the account.
            Err(error)
                if error.downcast_ref::<StoreError>().is_none_or(|e| e.fault == Fault::Login) =>
            {
                return Err(error);
            }
            Err(error) => say(format!("Nothing was swept this time. {error}")),
        }
        if nobody_reads() {
            break;
        }
        tokio::select! {
            () = sleep_until(next) => {}
            () = sweeper.signals.next() => break,
            () = sweeper.stop.cancelled() => {}
        }
    }
    Ok(Exit::Done)
}

impl Sweeper<'_> {
    async fn round(&mut self) -> anyhow::Result<Exit> {
        let look = tokio::select! {
            look = self.desk.look(Scope::All) => look?,
            () = self.signals.next() => {
                self.stop.cancel();
                return Ok(Exit::Error);
            }
        };
        look.caveats().for_each(say);
        open::settle(&self.desk).await;
        let (sweep, now) = (look.sweep(self.args.max), look.board.now);
        self.observer.see(Arc::new(look.board));
        if let Err(error) = self.desk.remember(self.observer.take().unwrap_or_default(), now).await
        {
            say(format!("Trends are not being recorded. {error}"));
        }

        self.carry_out(sweep).await
    }

    /// Each remark comes after its reports, where a long list can't scroll it away.
    async fn carry_out(&mut self, sweep: Sweep) -> anyhow::Result<Exit> {
        match sweep {
            Sweep::Blind(error) => {
                self.print(&[])?;
                say(format!("Nothing was released, because some evidence is missing. {error}"));
                Ok(Exit::Error)
            }
            Sweep::OverCap(reports) => {
                self.print(&reports)?;
                say(format!(
                    "Nothing was released: {} is more than --max {}. A broken session log looks \
                     like this, so run `lockdesk doctor`. If they really are orphans, raise --max.",
                    count(reports.len(), "orphan"),
                    self.args.max
                ));
                Ok(Exit::NotDone)
            }
            Sweep::Due(request) if request.targets.is_empty() => {
                self.print(&[])?;
                if self.args.every.is_none() {
                    say("No orphan is past the threshold.");
                }
                Ok(Exit::Done)
            }
            Sweep::Due(request) if !self.args.yes => {
                self.print(&request.preview())?;
                say("This is a preview. Add --yes to release.");
                Ok(Exit::Done)
            }
            Sweep::Due(request) => {
                let reports =
                    release::interruptibly(&self.desk, &request, &mut self.signals, &self.stop)
                        .await?;
                self.print(&reports)?;
                // A lock that has gone or changed meanwhile is no fault of the sweep's.
                Ok(match reports.iter().map(|report| report.outcome).min() {
                    Some(Outcome::Unknown | Outcome::Failed) => Exit::Error,
                    Some(Outcome::Refused) => Exit::NotDone,
                    _ => Exit::Done,
                })
            }
        }
    }

    /// A sweeper that keeps running prints nothing for an empty round.
    fn print(&self, reports: &[Report]) -> io::Result<()> {
        if self.args.every.is_none() || !reports.is_empty() {
            self.args.output.reports(reports)?;
        }
        Ok(())
    }
}
