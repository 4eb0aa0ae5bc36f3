//! The checks of `lockdesk doctor`, each with its fix.

use chrono::TimeDelta;

use crate::config::{ColumnName, LogShape, Server, TableName};
use crate::desk::{Desk, Look};
use crate::lock::{Board, Finding, Instant, Stamp, Zone};
use crate::store::{Audit, Fault, Lookup, Right, Scope, StoreError, Survey};
use crate::text::{count, spoken};

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well.
    Pass,
    /// It works, but less well than it could.
    Warn,
    /// It does not work.
    Fail,
}

/// One check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// What was checked.
    pub name: &'static str,
    /// How it came out.
    pub status: Status,
    /// What was found.
    pub finding: String,
    /// What to do, a line a step, unless the finding says.
    pub fix: Vec<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn pass(&mut self, name: &'static str, finding: impl Into<String>) {
        self.add(Status::Pass, name, finding, None::<String>);
    }

    fn warn(&mut self, name: &'static str, finding: impl Into<String>, fix: &str) {
        self.add(Status::Warn, name, finding, [fix]);
    }

    fn add(
        &mut self,
        status: Status,
        name: &'static str,
        finding: impl Into<String>,
        fix: impl IntoIterator<Item: Into<String>>,
    ) {
        self.0.push(Check {
            name,
            status,
            finding: finding.into(),
            fix: fix.into_iter().map(Into::into).collect(),
        });
    }

    /// A table that can't be read. The error has the next step, and the grant may be it.
    fn unreadable(
        &mut self,
        status: Status,
        name: &'static str,
        error: &StoreError,
        desk: &Desk,
        table: &TableName,
    ) {
        let may_be_rights = !error.message.contains("column");
        let grant = desk.catalogue.grant_statement("SELECT", table).filter(|_| may_be_rights);
        self.add(status, name, &error.message, grant);
    }
}

/// Runs every check that the earlier ones leave possible.
pub async fn examine(desk: &Desk, server: Option<&Server>) -> Vec<Check> {
    let mut checks = Checks::default();
    let look = desk.look(Scope::All).await;
    if server.is_some_and(|server| !connection(&mut checks, server, look.as_ref().err())) {
        return checks.0;
    }
    let look = match look {
        Ok(look) => look,
        Err(error) => {
            checks.unreadable(Status::Fail, "lock table", &error, desk, &desk.mapping.locks.table);
            return checks.0;
        }
    };
    if let Err(error) = tables(&mut checks, desk, &look).await {
        checks.add(Status::Fail, "catalogue", error.message, None::<String>);
    }
    checks.0
}

/// Returns whether there is a connection.
fn connection(checks: &mut Checks, server: &Server, error: Option<&StoreError>) -> bool {
    let stages = [
        ("network", &[Fault::Unreachable][..], format!("{} answers.", server.address)),
        ("TLS", &[Fault::Tls], "The connection is encrypted, and the certificate verified.".into()),
        ("login", &[Fault::Login, Fault::Database], format!("Logged in to {}.", server.name())),
    ];
    for (name, faults, finding) in stages {
        match (error.filter(|error| faults.contains(&error.fault)), server.weakness()) {
            (Some(error), _) => {
                checks.add(Status::Fail, name, &error.message, None::<String>);
                return false;
            }
            (None, Some(weakness)) if name == "TLS" => checks.warn(
                name,
                format!(
                    "{weakness}: somebody on the network could read along or pose as the server."
                ),
                "Require encryption, and set ca_file to the certificate of the server's issuer.",
            ),
            (None, _) => checks.pass(name, finding),
        }
    }
    true
}

async fn tables(checks: &mut Checks, desk: &Desk, look: &Look) -> Result<(), StoreError> {
    let (locks, log, board) = (&desk.mapping.locks, &desk.mapping.sessions, &look.board);
    checks.pass("lock table", format!("{} has {}.", locks.table, count(board.total, "lock")));
    let survey = desk.catalogue.survey(&locks.table).await?;
    if survey
        .indexes
        .iter()
        .any(|i| i.unique && i.columns.len() == 1 && i.starts_with(&[&locks.key]))
    {
        checks.pass("unique key", format!("{} is unique.", locks.key));
    } else {
        checks.warn(
            "unique key",
            format!(
                "No unique index is on {} alone, so a document could have two locks.",
                locks.key
            ),
            "Set locks.key to the table's primary key. Identical rows are never deleted.",
        );
    }
    rights(checks, desk, look);
    triggers(checks, &survey);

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
    context(checks, desk).await;
    Ok(())
}

fn rights(checks: &mut Checks, desk: &Desk, Look { access, .. }: &Look) {
    let install = "`lockdesk setup-sql` prints the script for an administrator to run.";
    match &access.audit {
        Audit::Ready => checks.pass("audit", "Every change goes into the shared audit table."),
        Audit::Absent => {
            checks.warn("audit", "There is no shared audit table, and so no keep.", install)
        }
        Audit::Unusable(why) => return checks.add(Status::Fail, "audit", why, None::<String>),
    }
    match (access.lacks(Right::Change), &access.audit) {
        _ if desk.site.read_only => {
            checks.pass("rights", "The site is read-only, so reading is enough.")
        }
        (None, Audit::Ready) => {
            checks.pass("rights", format!("This login has the {} role.", access.role.name()))
        }
        (None, _) => checks.pass("rights", "This login may release locks."),
        (Some(why), Audit::Ready) => checks.warn(
            "rights",
            why,
            &format!("Add it to the role {}_helpdesk.", desk.mapping.audit_schema),
        ),
        (Some(why), _) => checks.add(
            Status::Warn,
            "rights",
            why,
            desk.catalogue.grant_statement("DELETE", &desk.mapping.locks.table),
        ),
    }
}

async fn context(checks: &mut Checks, desk: &Desk) {
    for (table, columns) in desk.mapping.context.tables() {
        let lookup = Lookup { table, columns: &columns, filter: None, last_by: None, limit: 1 };
        match desk.catalogue.lookup(lookup).await {
            Ok(_) => checks.pass("context", format!("{table} can be read.")),
            Err(error) => checks.unreadable(Status::Warn, "context", &error, desk, table),
        }
    }
}

fn triggers(checks: &mut Checks, survey: &Survey) {
    let names: Vec<_> = survey.triggers.iter().map(|trigger| &*trigger.name).collect();
    let finding = format!("A release may set off {}.", names.join(", "));
    if names.is_empty() {
        checks.pass("triggers", "None fires on a delete.");
    } else if survey.triggers.iter().any(|trigger| trigger.instead_of) {
        checks.warn(
            "triggers",
            finding,
            "One runs INSTEAD OF the delete. Unless it deletes the row, releases fail.",
        );
    } else {
        checks.warn(
            "triggers",
            finding,
            "Read it once: it runs as it would on the application's own delete.",
        );
    }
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
    } else if board.now - newest >= TimeDelta::hours(1) {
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
    match (lead, board.zone) {
        (Some(lead), _) => checks.add(
            Status::Fail,
            "clock",
            format!("{server}, and stamps run {} ahead of it.", spoken(lead)),
            [fix],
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
