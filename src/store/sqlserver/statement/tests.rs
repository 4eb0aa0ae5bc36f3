//! Renders every statement for every shape of mapping.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use super::*;
use crate::config::Config;
use crate::lock::{Board, LockRow, Log, Reading, Stamp, Warrant};
use crate::store::{Access, Action, Audit, Entry, Role, Search, Signature};

const LOG_SHAPES: [&str; 7] = [
    "started = 't1'",
    "started = 't1'\nended = 't2'",
    "started = 't1'\nlast_seen = 't2'\nended = 't3'\nhost = 'x1'",
    "at = 't1'",
    "at = 't1'\nhost = 'x1'\nevent = 'x2'\nsign_out = [\"it's\"]",
    "at = 't1'\nsession = 'x1'",
    "at = 't1'\nsession = 'x1'\nevent = 'x2'\nsign_out = [\"it's\", 7]\nhost = 'x3'",
];

/// The types of key, login and time, the collation of text, and further keys of `[locks]`.
const TYPES: [[&str; 5]; 3] = [
    ["bigint", "varchar", "datetime", "SQL_Latin1_General_CP850_CI_AS", ""],
    ["nvarchar", "nvarchar", "datetimeoffset", "Polish_BIN2", "expires = 't2'"],
    ["uniqueidentifier", "int", "smalldatetime", "Polish_CI_AS", ""],
];

fn statements(shape: &str, [key, login, time, collation, lease]: [&str; 5]) -> Vec<Statement> {
    let text = format!(
        "[locks]\ntable = '[my db].dbo.[lo]]cks]'\nkey = 'k]'\nsince = 't1'\n{lease}\n[sessions]\n{shape}"
    );
    let Config { mapping, rules, .. } = Config::parse(&text, Path::new(""), None).unwrap().config;
    let columns = [
        ("k]", key),
        ("LOGIN", login),
        ("t1", time),
        ("t2", time),
        ("t3", time),
        ("x1", "varchar"),
        ("x2", "int"),
        ("x3", "char"),
        ("m", "money"),
        ("b", "timestamp"),
    ]
    .map(|(name, kind)| {
        Column::new(name.into(), kind.into(), kind.contains("char").then(|| collation.into()))
    });
    let locks = LockTable::new(&mapping.locks, &columns).unwrap();
    let table = LogTable::new(&mapping.sessions, &columns).unwrap();

    let since = Some(Stamp("2020-01-01T00:00:00".into()));
    let row = |login: Option<&str>| LockRow {
        key: "VALUE".into(),
        login: login.map(Into::into),
        since: since.clone(),
        expires: None,
    };
    let clock = "2026-01-01T00:00:00Z".parse().unwrap();
    let reading = Reading {
        clock,
        unread: 0,
        keeps: Vec::new(),
        locks: vec![row(Some("VALUE")), row(None)],
        log: Some(Log::default()),
    };
    let board = Board::new(reading, &Arc::new(rules));
    let access = Access { user: None, role: Role::Admin, audit: Audit::Ready };
    let whole_row =
        columns.iter().map(|column| (column.raw_name.clone(), "VALUE".into())).collect();
    let entry = Signature::new(&access, "VALUE", board.now, board.now).intent(
        uuid::Uuid::nil(),
        Action::Keep,
        row(None),
        whole_row,
    );
    let entry = Entry { reason: Some("VALUE".into()), until: Some(board.now), ..entry };
    let orders: Vec<_> = board
        .cases
        .iter()
        .map(|case| (Warrant::issue(case, None).unwrap(), entry.clone()))
        .collect();
    let (guarded, bare): (Vec<_>, Vec<_>) =
        orders.iter().cloned().partition(|(w, _)| !w.witnesses().is_empty());
    assert_eq!((guarded.len(), bare.len()), (1, 1));

    let log = &LogRead { table, offset: *clock.offset() };
    let table = &log.table;
    let keys = ["VALUE".to_owned(), "VALUE".to_owned()];
    let (key, since) = (&mapping.locks.key, &mapping.locks.since);
    let lookup = Lookup {
        table: &mapping.locks.table,
        columns: &[key, since],
        filter: None,
        last_by: None,
        limit: 5,
    };
    let installed = Ledger { mapping: &mapping, exists: true, readable: true };
    let (text, time) = (Some("VALUE".to_owned()), Some(board.now));
    let search = Search {
        ids: keys.to_vec(),
        refnos: keys.to_vec(),
        login: text.clone(),
        operator: text.clone(),
        text,
        from: time,
        before: time,
        limit: Some(5),
    };
    let all = [
        Statement::tables(),
        Statement::describe(&mapping.locks.table, "VALUE"),
        Statement::survey(&mapping.locks.table),
        Statement::lookup(lookup, &columns),
        Statement::lookup(
            Lookup { filter: Some((key, &keys)), last_by: Some(since), ..lookup },
            &columns,
        ),
        Statement::lookup(Lookup { filter: Some((since, &keys)), ..lookup }, &columns),
        Statement::ledger(installed),
        Statement::history(installed, &Search::default()),
        Statement::history(installed, &search),
        Statement::keep(installed, &entry),
        setup_script(&locks, table, installed).map(|sql| Statement {
            name: "setup.sql",
            sql,
            ..Statement::default()
        }),
    ];
    let for_both =
        [installed, Ledger { exists: false, readable: false, ..installed }].map(|ledger| {
            [
                Statement::read(&locks, ledger, Scope::All, &board.rules, None),
                Statement::read(&locks, ledger, Scope::All, &board.rules, Some(log)),
                Statement::read(&locks, ledger, Scope::Named(&keys), &board.rules, Some(log)),
                Statement::release(&locks, Some(table), ledger, &orders[0], &orders),
                Statement::release(&locks, None, ledger, &bare[0], &bare),
                Statement::restore(&locks, ledger, &entry),
            ]
        });
    all.into_iter().chain(for_both.into_iter().flatten()).map(Result::unwrap).collect()
}

/// With `LOCKDESK_SQL_DIR` set, the statements are also written there, for a parser to check.
#[test]
fn names_are_quoted_values_are_parameters_and_text_is_unicode() {
    let all = LOG_SHAPES.into_iter().flat_map(|shape| TYPES.map(|types| statements(shape, types)));
    for (n, Statement { name, sql, .. }) in all.flatten().enumerate() {
        for banned in
            ["VALUE'", "it's", "[lo]c", ".k]", "NOLOCK", "READPAST", "CONVERT(varchar", "{"]
        {
            assert!(!sql.contains(banned), "{banned} in {sql}");
        }
        if let Some(folder) = env::var_os("LOCKDESK_SQL_DIR") {
            fs::write(Path::new(&folder).join(format!("{n:03}-{name}")), sql).unwrap();
        }
    }
}
