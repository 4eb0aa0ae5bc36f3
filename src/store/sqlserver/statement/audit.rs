//! The statements that change locks, and those of the audit schema.

use std::collections::BTreeMap;

use minijinja::context;
use serde_json::json;

use super::super::schema::{LockTable, LogTable, quote, quote_table};
use super::{Statement, TEMPLATES};
use crate::config::{ColumnName, Mapping};
use crate::lock::{Ground, Stamp, Warrant};
use crate::store::template::literal;
use crate::store::{Entry, Fault, Role, Search, StoreError};

/// The format version of the audit schema.
pub(in super::super) const VERSION: i32 = 1;

/// The audit schema, installed or not.
#[derive(Clone, Copy)]
pub(in super::super) struct Ledger<'a> {
    pub mapping: &'a Mapping,
    pub exists: bool,
    /// Whether this login can read its tables.
    pub readable: bool,
}

impl Ledger<'_> {
    pub fn name(&self) -> &str {
        &self.mapping.audit_schema
    }

    pub fn schema(&self) -> String {
        quote(self.name())
    }

    pub fn role(&self, role: Role) -> String {
        format!("{}_{}", self.name(), role.name())
    }

    /// What the procedures were made for. They name tables and columns, so they fit no other.
    pub fn signature(&self) -> String {
        let Mapping { locks, sessions, .. } = self.mapping;
        let of_locks =
            [Some(&locks.key), Some(&locks.login), Some(&locks.since), locks.expires.as_ref()];
        let of_locks: Vec<_> = of_locks.into_iter().flatten().map(ToString::to_string).collect();
        let of_log = sessions.columns().into_iter().filter(|(key, _)| *key != "host");
        let of_log = of_log
            .map(|(key, column)| format!("{key}={column}"))
            .chain(sessions.sign_outs().iter().cloned());
        let (locks, log) = (locks.table.canonical(), sessions.table.canonical());
        format!("{locks} ({}), {log} ({})", of_locks.join(", "), Vec::from_iter(of_log).join(", "))
            .to_lowercase()
    }
}

fn token(stamp: &Option<Stamp>) -> Option<String> {
    stamp.clone().map(|stamp| stamp.0)
}

impl Statement {
    fn writing() -> Self {
        Self { writes: true, ..Self::default() }
    }

    pub fn ledger(ledger: Ledger<'_>) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let context = context! {
            schema => ledger.schema(),
            procedure => statement.bind(format!("{}.release_locks", ledger.schema())),
            admin_role => statement.bind(ledger.role(Role::Admin)),
        };
        statement.render("ledger.sql", context)
    }

    pub fn history(ledger: Ledger<'_>, search: &Search) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let context = context! {
            schema => ledger.schema(),
            ids => statement.bind_all(&search.ids),
            refnos => statement.bind_all(&search.refnos),
            part => search.text.clone().map(|text| statement.bind(text)),
            login => search.login.clone().map(|login| statement.bind(login)),
            operator => search.operator.clone().map(|operator| statement.bind(operator)),
            from => search.from.map(|from| statement.bind(from.naive_utc())),
            before => search.before.map(|before| statement.bind(before.naive_utc())),
            limit => search.limit,
        };
        statement.render("history.sql", context)
    }

    /// The orders share the ground, reason and deadline of the first.
    /// `log` is needed only for a direct delete that has witnesses.
    pub fn release(
        locks: &LockTable,
        log: Option<&LogTable>,
        ledger: Ledger<'_>,
        first: &(Warrant, Entry),
        orders: &[(Warrant, Entry)],
    ) -> Result<Self, StoreError> {
        let mut statement = Self::writing();
        let (mut targets, mut witnesses) = (Vec::new(), Vec::new());
        for (n, (warrant, entry)) in (1..).zip(orders) {
            let row = warrant.row();
            let login = statement.bind_or_null(row.login.clone());
            let mut target = vec![
                statement.bind(row.key.clone()),
                login.clone(),
                statement.bind_or_null(token(&row.since)),
                statement.bind_or_null(token(&row.expires)),
            ];
            if ledger.exists {
                target.extend([
                    statement.bind_id(Some(&entry.id)),
                    statement.bind_id(warrant.keep()),
                    statement.bind(json!(entry.whole_row).to_string()),
                    statement.bind_or_null(entry.verdict.clone()),
                    statement.bind_or_null(entry.evidence.clone()),
                ]);
            }
            targets.push(target);
            for witness in warrant.witnesses() {
                witnesses.push([
                    format!("{n}"),
                    login.clone(),
                    statement.bind(witness.window.heard_from),
                    statement.bind_or_null(witness.window.started_before),
                    statement.bind(i32::try_from(witness.sessions.len()).unwrap_or(i32::MAX)),
                    statement.bind(witness.sessions.concat()),
                ]);
            }
        }
        let (warrant, entry) = first;
        let context = context! {
            locks, log, targets, witnesses,
            sign_outs => log.map(|log| statement.bind_all(&log.sign_outs)),
            ground => statement.bind_or_null(warrant.ground().map(Ground::name)),
            mapping => statement.bind(ledger.signature()),
            ..statement.signed(ledger, entry)
        };
        statement.render("release.sql", context)
    }

    pub fn restore(
        locks: &LockTable,
        ledger: Ledger<'_>,
        entry: &Entry,
    ) -> Result<Self, StoreError> {
        let mut statement = Self::writing();
        let mut values = Vec::new();
        for column in locks.writable() {
            let name = ColumnName(column.raw_name.clone());
            let lacking = || {
                Fault::Mapping.saying(format!(
                    "The recorded row has no value for {name}: the lock table has changed since."
                ))
            };
            let (_, value) = entry
                .whole_row
                .iter()
                .find(|(recorded, _)| name.is(recorded))
                .ok_or_else(lacking)?;
            values.push(match value.as_str() {
                Some(text) if column.is_binary() => statement
                    .bind(hex::decode(text.trim_start_matches("0x")).map_err(|_| lacking())?),
                text => statement.bind_or_null(text.map(String::from)),
            });
        }
        let context = context! {
            locks, values,
            id => statement.bind_id(Some(&entry.id)),
            whole_row => ledger.exists.then(|| statement.bind(json!(entry.whole_row).to_string())),
            columns => statement.bind(locks.signature()),
            ..statement.signed(ledger, entry)
        };
        statement.render("restore.sql", context)
    }

    pub fn keep(ledger: Ledger<'_>, entry: &Entry) -> Result<Self, StoreError> {
        let mut statement = Self::writing();
        let arguments = [
            statement.bind_id(Some(&entry.id)),
            statement.bind(entry.row.key.clone()),
            statement.bind_or_null(entry.row.login.clone()),
            statement.bind_or_null(token(&entry.row.since)),
            statement.bind_or_null(entry.until.map(|until| until.naive_utc())),
            statement.bind(json!(entry.whole_row).to_string()),
            statement.bind_or_null(entry.reason.clone()),
            statement.bind(entry.account.clone()),
            statement.bind(entry.not_after.naive_utc()),
            statement.bind(ledger.signature()),
        ];
        statement.render("keep.sql", context! { installed => ledger.schema(), arguments })
    }

    /// What a release and a restore both say: where to go, by when, who and why.
    fn signed(&mut self, ledger: Ledger<'_>, entry: &Entry) -> minijinja::Value {
        let not_after = self.bind(entry.not_after.naive_utc());
        if ledger.exists {
            let (reason, account) =
                (self.bind_or_null(entry.reason.clone()), self.bind(entry.account.clone()));
            context! { not_after, reason, account, installed => ledger.schema() }
        } else {
            context! { not_after, schema_name => self.bind(ledger.name().to_owned()) }
        }
    }

    fn bind_id(&mut self, id: Option<&str>) -> String {
        self.bind_or_null(id.and_then(|id| id.parse::<uuid::Uuid>().ok()))
    }
}

/// The script that installs the audit schema.
pub(in super::super) fn setup_script(
    locks: &LockTable,
    log: &LogTable,
    ledger: Ledger<'_>,
) -> Result<String, StoreError> {
    let Mapping { context, sessions, .. } = ledger.mapping;
    let tables = [&ledger.mapping.locks.table, &sessions.table].into_iter();
    let grants = tables.chain(context.tables().map(|(table, _)| table)).map(|table| {
        // Of the people only the mapped columns: their table may well hold passwords.
        let people = context.people.iter().filter(|people| people.table == *table);
        let columns = people.flat_map(|people| people.columns());
        let columns: BTreeMap<_, _> = columns.map(|c| (c.0.to_lowercase(), quote(&c.0))).collect();
        context! {
            table => quote_table(table),
            elsewhere => table.0.len() > 2,
            columns => Vec::from_iter(columns.into_values()),
        }
    });
    let roles = [Role::Viewer, Role::Helpdesk, Role::Admin]
        .map(|role| (role.name(), quote(&ledger.role(role))));
    let context = context! {
        locks, log,
        version => VERSION,
        schema => ledger.schema(),
        schema_name => ledger.name(),
        roles => BTreeMap::from(roles),
        admin_role => ledger.role(Role::Admin),
        mapping => ledger.signature(),
        columns => locks.signature(),
        sign_outs => Vec::from_iter(log.sign_outs.iter().map(|kind| literal(kind))),
        grants => Vec::from_iter(grants),
    };
    Ok(TEMPLATES.render("setup.sql", context)? + "\n")
}
