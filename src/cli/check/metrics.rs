//! A check's finding in Prometheus's text format.

use std::io::{self, Write};

use super::Finding;
use crate::desk::Look;
use crate::lock::Verdict;

pub(super) fn write(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let state = finding.state.convention().1;
    gauge(out, "up", "Whether the lock table could be read.", finding.look.is_some())?;
    gauge(out, "check_state", "0 ok, 1 warning, 2 critical, 3 unknown.", state)?;
    let (Some(Look { board, gap, .. }), [orphans, oldest, total]) =
        (&finding.look, &finding.measures[..])
    else {
        return Ok(());
    };
    gauge(out, "session_log_up", "Whether all the evidence could be read.", gap.is_none())?;
    let help = "Whether the session log accounts for the holders.";
    gauge(out, "session_log_fits", help, board.log_warning.is_none())?;
    gauge(out, "locks", "Rows in the lock table.", total.value)?;
    declare(out, "locks_by_verdict", "Locks with each verdict.")?;
    for verdict in Verdict::ALL {
        let locks = board.cases.iter().filter(|case| case.verdict() == verdict).count();
        writeln!(out, "lockdesk_locks_by_verdict{{verdict=\"{verdict}\"}} {locks}")?;
    }
    let help = "Orphaned locks that are past the threshold.";
    gauge(out, "orphans_past_threshold", help, orphans.value)?;
    let help = "The age of the oldest lock that is not kept.";
    gauge(out, "oldest_lock_age_seconds", help, oldest.value)
}

fn declare(out: &mut dyn Write, name: &str, help: &str) -> io::Result<()> {
    writeln!(out, "# HELP lockdesk_{name} {help}\n# TYPE lockdesk_{name} gauge")
}

fn gauge(out: &mut dyn Write, name: &str, help: &str, value: impl Into<u64>) -> io::Result<()> {
    declare(out, name, help)?;
    writeln!(out, "lockdesk_{name} {}", value.into())
}
