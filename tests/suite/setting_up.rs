//! `init` and `doctor`.

use std::fs;

use lockdesk::lock::Stamp;
use lockdesk::setup::{Section, Status, Surveyor, examine, propose_zone};

use crate::support::bed::{Bed, EDIT, LOG, LOG_KEYS};
use crate::support::on_both_stores;
use crate::support::program::Program;

on_both_stores!(
    columns_are_recognised_in_polish_and_english,
    doctor_finds_faults_and_its_fixes_work
);

/// The keys that are set, after the table's.
fn keys(section: &Section) -> String {
    let set = section
        .settings
        .iter()
        .skip(1)
        .filter_map(|s| Some(format!("{}={}", s.key, s.value.as_ref()?)));
    set.collect::<Vec<_>>().join(" ").replace('"', "").to_lowercase()
}

async fn columns_are_recognised_in_polish_and_english(bed: &mut Bed) {
    let logs = [
        (
            "ID int PRIMARY KEY, LOGIN varchar(9), DATA_WYLOGOWANIA datetime, DATA_LOGOWANIA datetime, OSTATNIA_AKTYWNOSC datetime, ADRES_IP varchar(9)",
            "(1, 'a', @50, @90, @51, 'x'), (2, 'b', NULL, @80, @1, 'y')",
            "login=login started=data_logowania ended=data_wylogowania host=adres_ip",
            "login=login started=data_logowania last_seen=ostatnia_aktywnosc ended=data_wylogowania host=adres_ip",
        ),
        // An end of no plain name may be activity, and a planned expiry is no end either.
        (
            "UserAgent varchar(9), UserName varchar(9), ExpiresAt datetime, StartTime datetime, EndTime datetime",
            "('x', 'a', @-20, @90, @0), ('x', 'b', NULL, @80, NULL)",
            "login=username started=starttime",
            "login=username started=starttime",
        ),
        (
            "ID_SESSIONLOG int PRIMARY KEY, KIEDY datetime, UZYTKOWNIK varchar(9), SESJA varchar(9), ZDARZENIE varchar(20)",
            "(1, @9, 'a', 's', 'Logowanie'), (2, @5, 'a', 's', 'Wylogowanie'),
             (3, @4, 'b', 't', 'Wylogowanie odmowa'), (4, @3, 'b', 't', 'LOGOUT_CANCELLED'), (5, @2, 'b', 't', 'UserLogOut')",
            "login=uzytkownik started=kiedy",
            "login=uzytkownik at=kiedy session=sesja event=zdarzenie sign_out=[userlogout, wylogowanie]",
        ),
    ];
    for (columns, rows, as_sign_ins, as_activity) in logs {
        bed.tables(
            ("Until datetime, DocId int PRIMARY KEY, LockedBy varchar(9), LockedAt datetime", ""),
            (columns, ""),
        )
        .await;
        bed.sql(&format!("INSERT INTO #log VALUES {rows}")).await;
        let catalogue = bed.database().catalogue;
        let surveyor = Surveyor::among(&*catalogue, Vec::new());
        let log = surveyor.log(Some(&bed.table("log")), bed.now).await.unwrap();
        assert_eq!(
            [false, true].map(|activity| keys(&log.section(activity))),
            [as_sign_ins, as_activity]
        );
        assert_eq!(log.question().is_some(), as_sign_ins != as_activity);
        let locks = surveyor.locks(Some(&bed.table("edit"))).await.unwrap();
        assert_eq!(keys(&locks), "key=docid login=lockedby since=lockedat");
    }
}

#[test]
fn a_zone_east_of_the_servers_is_proposed_only_on_evidence() {
    use chrono_tz::{America, Europe, UTC};
    let propose = |clock: &str, machine, stamp: &str| {
        propose_zone(clock.parse().unwrap(), Some(machine), &[Stamp(stamp.into())])
    };
    let stamp = "2026-06-10 11:58:00";
    assert_eq!(propose("2026-06-10T12:00:00+02:00", Europe::Prague, stamp), Some(Europe::Prague));
    assert_eq!(propose("2026-06-10T12:00:00+02:00", UTC, stamp), Some(Europe::Warsaw));
    assert_eq!(propose("2026-06-10T12:00:00Z", Europe::Warsaw, stamp), Some(UTC));
    assert_eq!(propose("2026-06-10T10:00:00Z", America::Chicago, stamp), Some(Europe::Warsaw));
    assert_eq!(propose("2026-06-10T12:00:00-05:00", UTC, stamp), None);
}

async fn doctor_finds_faults_and_its_fixes_work(bed: &mut Bed) {
    let troubles = async |bed: &Bed| {
        let checks = examine(&bed.desk(), None).await;
        checks
            .into_iter()
            .filter(|check| check.status != Status::Pass && check.name != "audit")
            .collect::<Vec<_>>()
    };
    bed.tables((&EDIT.replace("PRIMARY KEY", ""), ""), (LOG, LOG_KEYS)).await;
    bed.create("trail", "N int").await;
    bed.sql(if bed.is_sandbox() {
        "CREATE TRIGGER #t AFTER DELETE ON #edit BEGIN INSERT INTO #trail VALUES (1); END"
    } else {
        "CREATE TRIGGER #t ON #edit AFTER DELETE AS INSERT INTO #trail VALUES (1)"
    })
    .await;
    bed.sql("INSERT INTO #edit VALUES (1, 'a', @5), (2, 'b', @-120); INSERT INTO #log VALUES ('c', @9000, @8000, NULL, NULL)").await;
    let found: Vec<_> = troubles(bed)
        .await
        .iter()
        .map(|c| format!("{} {:?} {}", c.name, c.status, c.fix.len()))
        .collect();
    assert_eq!(
        found,
        [
            "unique key Warn 1",
            "triggers Warn 1",
            "log index Warn 2",
            "log activity Fail 1",
            "holders Warn 1",
            "clock Fail 1"
        ]
    );

    bed.usual_tables().await;
    bed.sql(
        "INSERT INTO #edit VALUES (1, 'a', @5); INSERT INTO #log VALUES ('a', @90, @1, NULL, NULL)",
    )
    .await;
    for statement in troubles(bed).await.into_iter().flat_map(|check| check.fix) {
        bed.sql(&statement).await;
    }
    assert_eq!(troubles(bed).await, []);
}

#[test]
fn doctor_doubts_a_zone_that_nothing_recent_proves() {
    let mut program = Program::with_sandbox();
    program.set("TZ", "UTC");
    program.configure("timezone = 'Asia/Tokyo'\n[sessions]\nlast_seen = 'SEEN'");
    assert!(program.on_sandbox("doctor").out.contains("warn  clock"));
    program.sql("UPDATE _sessionlog SET SEEN = datetime('now', '+9 hours')");
    assert!(program.on_sandbox("doctor").out.contains("ok    clock"));
}

#[test]
fn doctor_exits_1_on_a_failure() {
    let program = Program::with_sandbox();
    assert_eq!(program.on_sandbox("doctor").code, 0);
    program.sql("DROP TABLE _sessionlog");
    let ran = program.on_sandbox("doctor --format json");
    assert!(ran.code == 1 && ran.column("status").contains(&"fail".into()), "{ran:?}");
}

#[test]
fn init_runs_from_flags_and_never_overwrites() {
    let program = Program::with_sandbox();
    let init = "init --config new/site.toml --timezone utc --label MAGAZYN";
    program.on_sandbox(init).assert_failed(2, "Add --yes");
    program
        .on_sandbox(&format!("{init} --yes --set locks.key=NOTHING"))
        .assert_failed(2, "NOTHING");
    assert!(!program.path("new").exists());

    let ran = program.on_sandbox(&format!("{init} --yes"));
    assert!(ran.code == 0 && ran.err.contains("orphaned"), "{ran:?}");
    let listed = program.on_sandbox("list --config new/site.toml --format json");
    assert_eq!(
        listed.column("verdict"),
        ["orphaned", "unverified", "fresh"],
        "the default is sign-ins only"
    );

    let written = fs::read(program.path("new/site.toml")).unwrap();
    program.on_sandbox(&format!("{init} --yes --log activity")).assert_failed(2, "exists already");
    assert_eq!(fs::read(program.path("new/site.toml")).unwrap(), written);
}

#[test]
fn init_takes_no_password_as_an_argument() {
    let ran = Program::bare().run("init --yes --server Server=a;Password=secret");
    assert!(ran.code == 2 && !ran.err.contains("secret"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn init_asks_what_the_columns_cannot_tell() {
    let program = Program::with_sandbox();
    let mut terminal = crate::support::terminal::Terminal::run(
        &program,
        "init --sandbox site.db --config new.toml",
    );
    terminal.answer("", "SEEN updated all the while");
    terminal.answer("y\r", "time zone");
    terminal.answer("Mars\r", "must be an IANA zone name");
    terminal.answer("utc\r", "Write new.toml? [Y/n]");
    terminal.answer("\r", "Wrote new.toml");
    assert_eq!(terminal.finish(), 0);
    assert_eq!(
        program.on_sandbox("list --config new.toml --format json").column("verdict"),
        ["orphaned", "active", "fresh"]
    );
}

#[test]
fn init_proposes_documents_people_and_history() {
    let program = Program::with_sandbox();
    program.sql(
        "CREATE TABLE dpmag (REFNO bigint, NRDOK varchar(30)); CREATE TABLE dane (REFNO bigint, OPIS text);
         CREATE TABLE _users (LOGIN text, HASLO text, NAZWISKO text, IMIE text, TELEFON text, EMAIL text);
         CREATE TABLE _error (ID_ERROR int, KIEDY datetime, LOGIN text, REFNO varchar(20), TYTUL text, KOMUNIKAT text);
         INSERT INTO dpmag VALUES (1, 'WZ 1184/26');
         INSERT INTO _users VALUES ('MAGAZYN4', 'secret', 'Chłodnia', 'Magazyn', '214', NULL);
         INSERT INTO _error VALUES (1, datetime('now', '-1 hour'), 'magazyn4', '1', 'Timeout', 'brak odpowiedzi')",
    );
    assert_eq!(program.on_sandbox("init --config new.toml --timezone utc --yes").code, 0);
    let text = program.on_sandbox("show WZ_1184/26 --config new.toml").out;
    for part in
        ["1 (WZ 1184/26)", "Magazyn Chłodnia · 214", "error: Timeout · brak odpowiedzi (magazyn4)"]
    {
        assert!(text.contains(part), "{text}");
    }
    assert!(!fs::read_to_string(program.path("new.toml")).unwrap().contains("dane"));
}
