//! The statements that change locks, and those of the audit schema.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::context;
use serde_json::json;

use super::super::schema::{LockTable, quote, quote_table};
use super::{Statement, TEMPLATES};
use crate::config::{ColumnName, Mapping, TableName};
use crate::lock::{Ground, Stamp, Warrant};
use crate::store::{Entry, Fault, Role, Search, StoreError};

/// The format version of the audit schema.
pub(in super::super) const VERSION: i32 = 1;

/// The audit schema, installed or not.
#[derive(Clone)]
pub(in super::super) struct Ledger<'a> {
    pub mapping: &'a Mapping,
    pub exists: bool,
    /// Whether this login can read its tables.
    pub readable: bool,
    /// The mapping that its procedures ask for, once it is known to fit.
    pub made_for: Option<Arc<str>>,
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

    /// What the procedures are made for. They name the lock table's columns, so they fit no other.
    pub fn signature(&self) -> String {
        let locks = &self.mapping.locks;
        let columns =
            [&locks.key, locks.who.column(), &locks.since].into_iter().chain(&locks.expires);
        let columns: Vec<_> = columns.map(ToString::to_string).collect();
        format!("{} ({})", locks.table.canonical(), columns.join(", ")).to_lowercase()
    }

    /// Whether procedures that were made for this can be used. In a schema that lockdesk 0.1
    /// installed, the session log's mapping follows the lock table's.
    pub fn fits(&self, made_for: &str) -> bool {
        let rest = made_for.strip_prefix(&self.signature());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(", "))
    }
}

fn token(stamp: &Option<Stamp>) -> Option<String> {
    stamp.clone().map(|stamp| stamp.0)
}

impl Statement {
    fn writing() -> Self {
        Self { writes: true, ..Self::default() }
    }

    pub fn ledger(ledger: &Ledger<'_>) -> Result<Self, StoreError> {
        let mut statement = Self::default();
        let context = context! {
            schema => ledger.schema(),
            procedure => statement.bind(format!("{}.release_locks", ledger.schema())),
            admin_role => statement.bind(ledger.role(Role::Admin)),
        };
        statement.render("ledger.sql", context)
    }

    pub fn history(ledger: &Ledger<'_>, search: &Search) -> Result<Self, StoreError> {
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
    pub fn release(
        locks: &LockTable,
        ledger: &Ledger<'_>,
        first: &(Warrant, Entry),
        orders: &[(Warrant, Entry)],
    ) -> Result<Self, StoreError> {
        let mut statement = Self::writing();
        let mut targets = Vec::new();
        for (warrant, entry) in orders {
            let row = warrant.row();
            let mut target = vec![
                statement.bind(row.key.clone()),
                statement.bind_or_null(row.login.clone()),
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
        }
        let (warrant, entry) = first;
        let context = context! {
            locks, targets,
            ground => statement.bind_or_null(warrant.ground().map(Ground::name)),
            mapping => statement.bind_or_null(ledger.made_for.as_deref().map(String::from)),
            ..statement.signed(ledger, entry)
        };
        statement.render("release.sql", context)
    }

    pub fn restore(
        locks: &LockTable,
        ledger: &Ledger<'_>,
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

    pub fn keep(ledger: &Ledger<'_>, entry: &Entry) -> Result<Self, StoreError> {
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
            statement.bind_or_null(ledger.made_for.as_deref().map(String::from)),
        ];
        statement.render("keep.sql", context! { installed => ledger.schema(), arguments })
    }

    /// What a release and a restore both say: where to go, by when, who and why.
    fn signed(&mut self, ledger: &Ledger<'_>, entry: &Entry) -> minijinja::Value {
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

/// The script that installs the audit schema. `keys` are those by which long tables are read.
pub(in super::super) fn setup_script(
    locks: &LockTable,
    ledger: &Ledger<'_>,
    keys: &[(&TableName, Vec<ColumnName>)],
) -> Result<String, StoreError> {
    let Mapping { context, sessions, .. } = ledger.mapping;
    let whole = [&ledger.mapping.locks.table].into_iter();
    let whole = Vec::from_iter(whole.chain(sessions.iter().map(|log| &log.table)));
    // Of any other only the columns that are read: it may well hold passwords or salaries.
    let mut columns = BTreeMap::<_, BTreeMap<_, _>>::new();
    let keys = keys.iter().map(|(table, keys)| (*table, Vec::from_iter(keys)));
    for (table, read) in context.tables().chain(keys).filter(|(table, _)| !whole.contains(table)) {
        let granted = columns.entry((quote_table(table), table.0.len() > 2)).or_default();
        granted.extend(read.iter().map(|column| (column.0.to_lowercase(), quote(&column.0))));
    }
    columns.extend(whole.iter().map(|table| ((quote_table(table), table.0.len() > 2), [].into())));
    let grants = columns.into_iter().map(|((table, elsewhere), columns)| {
        context! { table, elsewhere, columns => Vec::from_iter(columns.into_values()) }
    });
    let roles = [Role::Viewer, Role::Helpdesk, Role::Admin]
        .map(|role| (role.name(), quote(&ledger.role(role))));
    let context = context! {
        locks,
        version => VERSION,
        schema => ledger.schema(),
        schema_name => ledger.name(),
        roles => BTreeMap::from(roles),
        admin_role => ledger.role(Role::Admin),
        mapping => ledger.signature(),
        columns => locks.signature(),
        grants => Vec::from_iter(grants),
    };
    Ok(TEMPLATES.render("setup.sql", context)? + "\n")
}
