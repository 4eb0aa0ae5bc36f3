//! Renders every statement for every kind of column.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use super::super::schema::Column;
use super::*;
use crate::config::{ColumnName, Config};
use crate::lock::{Board, Ground, LockRow, Override, Reading, Stamp, Warrant};
use crate::store::{
    Access, Action, Audit, Bound, Entry, Filter, Output, Role, Search, Select, Signature,
};

/// The types of key, login and time, the collation of text, and further keys of `[locks]`.
const TYPES: [[&str; 5]; 3] = [
    ["bigint", "varchar", "datetime", "SQL_Latin1_General_CP850_CI_AS", ""],
    ["nvarchar", "nvarchar", "datetimeoffset", "Polish_BIN2", "expires = 't2'"],
    ["uniqueidentifier", "int", "smalldatetime", "Polish_CI_AS", ""],
];

fn statements([key, login, time, collation, lease]: [&str; 5]) -> Vec<Statement> {
    let text =
        format!("[locks]\ntable = '[my db].dbo.[lo]]cks]'\nkey = 'k]'\nsince = 't1'\n{lease}");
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

    let since = Some(Stamp("2020-01-01T00:00:00".into()));
    let row = |login: Option<&str>| LockRow {
        key: "VALUE".into(),
        login: login.map(Into::into),
        since: since.clone(),
        ..LockRow::default()
    };
    let clock = "2026-01-01T00:00:00Z".parse().unwrap();
    let reading =
        Reading { clock, locks: vec![row(Some("VALUE")), row(None)], ..Reading::default() };
    let board = Board::new(reading, None, &Arc::new(rules));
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
    let by = Override::new(Ground::Forced, "VALUE", "VALUE");
    let order = |case| (Warrant::issue(case, by.as_ref()).unwrap(), entry.clone());
    let orders: Vec<_> = board.cases.iter().map(order).collect();

    let keys = ["VALUE".to_owned(), "VALUE".to_owned()];
    let names = Vec::from_iter(columns.iter().map(|column| ColumnName(column.raw_name.clone())));
    let (table, [key, login, first, second, ..]) = (&mapping.locks.table, &names[..]) else {
        panic!()
    };
    let among = names.iter().map(|name| Filter::Among(name.clone(), keys.to_vec()));
    let times = Filter::All(vec![
        Filter::range(first, Bound::Time(clock), Some(Bound::Time(clock))),
        Filter::range(key, Bound::Number(1), None),
        Filter::Any(vec![
            Filter::Not(Filter::Null(second.clone()).into()),
            Filter::NotAbove(second.clone(), first.clone()),
        ]),
    ]);
    let grouped = [
        Output::Column(login.clone()),
        Output::Least(first.clone()),
        Output::Greatest(first.clone()),
    ];
    let selects = [
        Select::columns(table, &names).top(5, Some(first)),
        Select::columns(table, [key]).only(Filter::Any(among.collect())),
        Select::outputs(table, grouped).only(times).top(5, None),
        Select::outputs(table, [Output::Greatest(key.clone())]).only(Filter::Any(Vec::new())),
    ];
    let installed =
        &Ledger { mapping: &mapping, exists: true, readable: true, made_for: Some("VALUE".into()) };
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
        Statement::selects(selects.iter().map(|select| (select, &columns[..]))),
        Statement::ledger(installed),
        Statement::history(installed, &Search::default()),
        Statement::history(installed, &search),
        Statement::keep(installed, &entry),
        setup_script(&locks, installed, &[]).map(|sql| Statement {
            name: "setup.sql",
            sql,
            ..Statement::default()
        }),
    ];
    let for_both = [installed, &Ledger { exists: false, readable: false, ..installed.clone() }]
        .map(|ledger| {
            [
                Statement::read(&locks, ledger, Scope::All, &board.rules),
                Statement::read(&locks, ledger, Scope::Named(&keys), &board.rules),
                Statement::release(&locks, ledger, &orders[0], &orders),
                Statement::restore(&locks, ledger, &entry),
            ]
        });
    all.into_iter().chain(for_both.into_iter().flatten()).map(Result::unwrap).collect()
}

/// With `LOCKDESK_SQL_DIR` set, the statements are also written there, for a parser to check.
#[test]
fn names_are_quoted_values_are_parameters_and_text_is_unicode() {
    let all = TYPES.into_iter().map(statements);
    for (n, Statement { name, sql, .. }) in all.flatten().enumerate() {
        for banned in
            ["VALUE'", "N'VALUE", "[lo]c", ".k]", "NOLOCK", "READPAST", "CONVERT(varchar", "{"]
        {
            assert!(!sql.contains(banned), "{banned} in {sql}");
        }
        assert!(name != "setup.sql" || sql.is_ascii() && !sql.contains("$("), "{sql}");
        if let Some(folder) = env::var_os("LOCKDESK_SQL_DIR") {
            fs::write(Path::new(&folder).join(format!("{n:03}-{name}")), sql).unwrap();
        }
    }
}
