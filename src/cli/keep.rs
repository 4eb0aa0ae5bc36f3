//! `lockdesk keep`.

use std::slice;

use chrono::TimeDelta;

use super::args::{Global, reason, refno};
use super::print::Output;
use super::{Exit, list, open, operator};
use crate::desk::{Desk, Report, parse_keep_span};
use crate::lock::Case;
use crate::store::{Right, Scope};
use crate::text::setting;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The document's REFNO
    #[arg(value_parser = refno, allow_negative_numbers = true)]
    refno: String,
    /// For how long from now, such as 4h. It replaces a running keep
    #[arg(long = "for", value_name = "TIME", value_parser = parse_keep_span, required_unless_present = "end", requires = "reason")]
    span: Option<TimeDelta>,
    /// End the keep instead
    #[arg(long, conflicts_with = "span")]
    end: bool,
    /// Why. Every operator sees it
    #[arg(long, value_name = "TEXT", value_parser = reason)]
    reason: Option<String>,
    /// Don't ask first
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    output: Output,
}

pub(super) async fn run(global: &Global, args: Args) -> anyhow::Result<Exit> {
    operator::require(args.yes)?;
    let desk = open::desk(global).await?;
    let look = open::first_look(&desk, Scope::Named(slice::from_ref(&args.refno))).await?;
    let question =
        args.span.map_or("End its keep?".into(), |span| format!("Keep it for {}?", setting(span)));
    let report = match look.board.named(&args.refno) {
        None => return Ok(args.output.reports(&desk.report_unlocked(&[&args.refno]).await)?),
        Some(case)
            if args.yes
                || desk.site.forbids(&look.access, Right::Keep).is_some()
                || agrees(&desk, case, &question).await? =>
        {
            desk.keep(&case.row, args.span, args.reason).await
        }
        Some(case) => Report::declined(&case.row),
    };
    Ok(args.output.reports(&[report])?)
}

async fn agrees(desk: &Desk, case: &Case, question: &str) -> anyhow::Result<bool> {
    list::preview(desk, slice::from_ref(case)).await?;
    Ok(operator::agrees(question, false)?)
}
