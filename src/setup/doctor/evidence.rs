//! The checks of what verdicts rest on: the session log and the clocks.

use chrono::TimeDelta;

use super::{Checks, Status};
use crate::config::{ColumnName, LogShape};
use crate::desk::{Desk, Look};
use crate::lock::{Board, Finding, Instant, Stamp, Zone};
use crate::store::{Lookup, StoreError, Survey};
use crate::text::{count, spoken};

/// While people are at work, the log has an entry newer than this.
const RECENT: TimeDelta = TimeDelta::hours(1);

pub(super) async fn check(checks: &mut Checks, desk: &Desk, look: &Look) -> Result<(), StoreError> {
    let (log, board) = (&desk.mapping.sessions, &look.board);
    let mut newest = None;
    if let Some(error) = &look.log_error {
        checks.unreadable(Status::Fail, "session log", error, desk, &log.table);
    } else {
        match &log.shape {
            LogShape::Sessions { last_seen: None, .. } => checks.warn(
                "session log",
                format!(
                    "{} counts as sign-ins only, so a crash shows only after abandoned_after.",
                    log.table
                ),
                "If it records activity, map sessions.last_seen or sessions.at.",
            ),
            _ => checks.pass("session log", format!("{} records activity.", log.table)),
        }
        indexes(checks, desk, &desk.catalogue.survey(&log.table).await?);
        newest = newest_in_log(desk, board).await?;
        log_is_written(checks, board, newest);
        holders(checks, board);
    }
    clock(checks, board, newest);
    Ok(())
}

/// The log is searched by time, and an event log's sessions are then gathered by id.
fn indexes(checks: &mut Checks, desk: &Desk, survey: &Survey) {
    let log = &desk.mapping.sessions;
    let searched = |key: &str| ["started", "last_seen", "at", "session"].contains(&key);
    // The newest activity is sought among all logins, so its column must come first.
    let served = |key: &str, column: &ColumnName| {
        let by_login = ["started", "session"].contains(&key);
        survey
            .indexes
            .iter()
            .any(|i| i.starts_with(&[column]) || (by_login && i.starts_with(&[&log.login, column])))
    };
    let columns = log.columns();
    let missing = columns.iter().filter(|(key, column)| searched(key) && !served(key, column));
    let fix: Vec<_> = missing
        .map(|&(_, key)| {
            let include: Vec<_> =
                columns.iter().map(|&(_, column)| column).filter(|c| *c != key).collect();
            desk.catalogue.index_statement(&log.table, key, &include)
        })
        .collect();
    if fix.is_empty() {
        checks.pass("log index", "Indexes serve the session lookup.");
    } else {
        checks.add(
            Status::Warn,
            "log index",
            "Each read scans the log, so a long one is read less often.",
            fix,
        );
    }
}

/// The newest time in the log, leaving out placeholders in the far future.
async fn newest_in_log(desk: &Desk, board: &Board) -> Result<Option<Instant>, StoreError> {
    let log = &desk.mapping.sessions;
    let column = match &log.shape {
        LogShape::Sessions { started, last_seen, .. } => last_seen.as_ref().unwrap_or(started),
        LogShape::Events { at, .. } => at,
    };
    let lookup = Lookup {
        table: &log.table,
        columns: &[column],
        filter: None,
        last_by: Some(column),
        limit: 500,
    };
    let times = desk.catalogue.lookup(lookup).await?.into_iter().flatten().flatten();
    Ok(times
        .filter_map(|text| board.zone.read(&Stamp(text)))
        .find(|&at| at < board.now + TimeDelta::days(1)))
}

fn log_is_written(checks: &mut Checks, board: &Board, newest: Option<Instant>) {
    let fix = "Check the mapping and timezone, and that the application still writes the log.";
    let newest_lock =
        board.cases.iter().filter_map(|case| case.since).filter(|&at| at <= board.now).max();
    let Some(newest) = newest else { return checks.warn("log activity", "The log is empty.", fix) };
    let finding = format!("Its newest entry is {} old", spoken(board.now - newest));
    if newest_lock.is_some_and(|lock| lock - newest > board.rules.abandoned_after) {
        checks.add(
            Status::Fail,
            "log activity",
            format!("{finding}, though locks have been taken since."),
            [fix],
        );
    } else if board.now - newest >= RECENT {
        checks.warn(
            "log activity",
            format!("{finding}. That is wrong if people are at work now."),
            fix,
        );
    } else {
        checks.pass("log activity", format!("{finding}."));
    }
}

fn holders(checks: &mut Checks, board: &Board) {
    let is_known =
        |held: &&Vec<usize>| board.cases[held[0]].sessions().is_some_and(|s| !s.is_empty());
    let (known, all) = (board.by_holder.values().filter(is_known).count(), board.by_holder.len());
    let finding = format!("The log knows {known} of {}.", count(all, "lock holder"));
    if known * 2 >= all {
        checks.pass("holders", finding);
    } else {
        checks.warn(
            "holders",
            finding,
            "Check that sessions.login holds the same names as locks.login.",
        );
    }
}

fn clock(checks: &mut Checks, board: &Board, newest: Option<Instant>) {
    let fix = "Set timezone to the zone in which the application writes its times.";
    let locks_ahead = board.cases.iter().filter_map(|case| match case.finding {
        Finding::LockAhead(at) => Some(at),
        _ => None,
    });
    let leads = locks_ahead.chain(newest).map(|at| at - board.now);
    let lead =
        leads.filter(|&lead| lead > board.rules.idle_after && lead < TimeDelta::days(1)).max();
    let server = format!("The server's clock is {}", board.clock.format("%F %T %:z"));
    let is_elsewhere = board.zone.local(board.now).offset() != board.clock.offset();
    let is_recent = newest.is_some_and(|at| board.now - at < RECENT);
    match (lead, board.zone) {
        (Some(lead), _) => checks.add(
            Status::Fail,
            "clock",
            format!("{server}, and stamps run {} ahead of it.", spoken(lead)),
            [fix],
        ),
        // A zone too far east makes everything look older, so nothing runs ahead to show it.
        (None, Zone::Named(zone)) if is_elsewhere && !is_recent => checks.warn(
            "clock",
            format!(
                "{server}. Stamps are read in {zone}, and none is recent enough to prove that."
            ),
            fix,
        ),
        (None, Zone::Named(zone)) => {
            checks.pass("clock", format!("{server}, and stamps are read in {zone}."))
        }
        (None, Zone::Machine) => {
            checks.pass("clock", format!("{server}, and stamps are read in this machine's zone."))
        }
        (None, Zone::Offset(_)) => checks.warn(
            "clock",
            format!("{server}. Its zone is not known, so orphans show an hour late."),
            fix,
        ),
    }
}
