//! Simulated sites whose truth is known, each set up by `init --yes` alone.

use std::env;

use fastrand::Rng;

use crate::support::firm::{Firm, MINUTE};
use crate::support::program::Program;
use crate::support::site::{Journal, Shape, Site};

/// How far behind the locks, the log and the other tables are: by a drift, an hour or a zone.
#[rustfmt::skip]
const CLOCKS: [[i64; 3]; 10] = [
    [0, 0, 0], [4, 0, 0], [-1, 3, 0], [0, -4, 2], [120, 0, 0], [60, 0, 0], [0, 120, 0], [0, 0, 120],
    [120, 120, 120], [120, 0, 120],
];

/// The locks in use that are called orphaned, and the share of the long-stuck ones that are.
fn score(program: &Program, firm: &Firm) -> (Vec<i64>, usize, usize) {
    let orphans = program.orphans();
    let (freed, left): (Vec<_>, Vec<_>) =
        firm.locks.iter().partition(|lock| orphans.contains(&lock.refno.to_string()));
    let stuck = |locks: &[&crate::support::firm::Held]| {
        locks.iter().filter(|lock| !lock.is_live && lock.since > 120 * MINUTE).count()
    };
    (
        freed.iter().filter(|lock| lock.is_live).map(|lock| lock.refno).collect(),
        stuck(&freed),
        stuck(&freed) + stuck(&left),
    )
}

/// The site is set up at one hour, and then also judged on another day at another.
#[test]
fn no_lock_in_use_is_orphaned_whatever_the_shape_the_drift_or_the_zone() {
    let sites = env::var("LOCKDESK_SIMULATED_SITES").map_or(51, |n| n.parse().unwrap());
    let (mut harm, mut live) = (Vec::new(), 0);
    for (seed, shape) in (0..sites).zip(Shape::ALL.into_iter().cycle()) {
        let mut dice = Rng::with_seed(seed);
        let journal =
            dice.choice([Journal::Nothing, Journal::Clicks, Journal::OpensAndSaves]).unwrap();
        let site = Site { shape, journal, behind: dice.choice(CLOCKS).unwrap() };
        let mut hour = || dice.choice([3, 8, 10, 12, 14, 15, 17, 21]).unwrap();
        let hours = [hour(), hour(), hour()];
        let mut program = site.program(&Firm::new(seed, hours[0]));
        let settings = program.init();
        for (day, hour) in (0..).zip(hours) {
            let firm = Firm::new(seed + day * 1_000_000, hour);
            site.write(&program, &firm);
            let (robbed, ..) = score(&program, &firm);
            live += firm.locks.iter().filter(|lock| lock.is_live).count();
            for refno in robbed {
                let shown = program.on_sandbox(&format!("show {refno}")).out;
                harm.push(format!(
                    "seed {seed}, day {day} of {hours:?}, {site:?}\n{settings}\n{shown}"
                ));
            }
        }
    }
    println!("{sites} sites, {live} locks in use, {} of them orphaned", harm.len());
    assert!(harm.is_empty() && live > 0, "{}", harm.join("\n\n"));
}

#[test]
fn init_alone_makes_a_useful_site_of_each_shape_that_shows_anything() {
    let firm = Firm::new(1, 12);
    #[rustfmt::skip]
    let expected = [
        (Shape::Full, 75, r#"last_seen = "OSTATNIA_AKTYWNOSC"; ended = "WYLOGOWANO"; host = "KOMPUTER"; records_activity = true"#),
        (Shape::Unnamed, 70, r#"login = "F1"; started = "F2"; last_seen = "F3"; ended = "F4"; records_activity = true"#),
        (Shape::Flag, 75, r#"started = "KIEDY"; active = "AKTYWNA"; host"#),
        (Shape::ClosedFlag, 75, r#"active = "IsClosed"; active_values = ["0"]"#),
        (Shape::Letters, 75, r#"active = "ZNACZNIK"; active_values = ["B"]; ended_values = ["P", "Z"]"#),
        (Shape::SignedInOnly, 60, "signed_in_only = true"),
        (Shape::InAndOut, 15, r#"sign_in = ["Zalogowanie"]; sign_out = ["Wylogowanie"]; ignore = ["Błędne hasło"]"#),
        (Shape::Codes, 5, r#"event = "KOD"; sign_in = ["10"]; sign_out = ["20"]"#),
        (Shape::Clicks, 70, r#"session = "SessionId"; event = "Action"; sign_out = ["bye"]; records_activity = true"#),
        (Shape::UserId, 5, r#"user_id = "ID_UZYTKOWNIKA"; started = "POCZATEK"; ended = "KONIEC""#),
    ];
    for (shape, least_percent, keys) in expected {
        let mut program = Site::of(shape).program(&firm);
        let settings = program.init();
        assert!(settings.contains(keys), "{shape:?}: {settings}");
        let (robbed, freed, stuck) = score(&program, &firm);
        assert!(
            robbed.is_empty() && freed * 100 >= stuck * least_percent,
            "{shape:?}: {freed} of {stuck}"
        );
        let doctor = program.on_sandbox("doctor");
        assert_eq!(doctor.code, 0, "{shape:?}: {}", doctor.out);
    }
}

#[test]
fn init_maps_nothing_that_only_looks_like_an_end_or_like_activity() {
    let (journal, firm) = (Journal::OpensAndSaves, Firm::new(2, 12));
    for (shape, unwanted) in [
        (Shape::LastSignIn, "signed_in_only"),
        (Shape::SignIns, "signed_in_only"),
        (Shape::OtherFlags, "active ="),
        (Shape::SeenAtSignOut, "active ="),
        (Shape::EndIsActivity, "ended ="),
        (Shape::PlannedEnd, "ended ="),
        (Shape::Stopped, "ended ="),
    ] {
        let settings = Site { journal, ..Site::of(shape) }.program(&firm).init();
        let follows_people = shape == Shape::EndIsActivity;
        assert!(!settings.contains(unwanted), "{shape:?}: {settings}");
        assert_eq!(
            settings.matches("records_activity = true").count(),
            usize::from(follows_people),
            "{shape:?}: {settings}"
        );
        assert!(settings.contains(r#"table = "dbo._dziennik""#), "it still protects: {settings}");
    }
}

#[test]
fn init_finds_each_tables_zone_and_doctor_names_one_that_has_changed() {
    let firm = Firm::new(3, 12);
    let site = |behind| Site { shape: Shape::Full, journal: Journal::Clicks, behind };
    for (behind, keys, table) in [
        ([120, 0, 0], r#"since = "KIEDY"; timezone = "UTC""#, "_edit"),
        ([0, 120, 0], r#"host = "KOMPUTER"; timezone = "UTC""#, "_sessionlog"),
        ([0, 0, 120], r#"login = "LOGIN"; timezone = "UTC""#, "_dziennik"),
    ] {
        let settings = site(behind).program(&firm).init();
        assert!(
            settings.contains(keys) && settings.starts_with(r#"timezone = "Etc/GMT-2""#),
            "{settings}"
        );

        let mut program = site([0; 3]).program(&firm);
        assert!(!program.init().contains("UTC"));
        site(behind).write(&program, &firm);
        let doctor = program.on_sandbox("doctor");
        assert!(
            doctor.code == 1 && doctor.out.contains(&format!("dbo.{table} keeps its times in UTC")),
            "{}",
            doctor.out
        );
    }
    let settings = site([0, 0, 420]).program(&firm).init();
    assert!(settings.contains(r#"login = "LOGIN"; timezone = "Etc/GMT+5""#), "{settings}");
    assert!(site([120; 3]).program(&firm).init().starts_with(r#"timezone = "UTC""#));
}

#[test]
fn doctor_names_the_claim_that_the_past_refutes() {
    let firm = Firm::new(4, 12);
    for (shape, keys, check) in [
        (Shape::Flag, "active = 'AKTYWNA'\nactive_values = [0]", "flag"),
        (Shape::OtherFlags, "active = 'AKTYWNA'", "flag"),
        (Shape::SignIns, "signed_in_only = true", "signed in only"),
        (Shape::PlannedEnd, "ended = 'WYLOGOWANO'", "ends"),
        (Shape::EndIsActivity, "started = 'POCZATEK'\nended = 'KONIEC'", "ends"),
        (
            Shape::SeenAtSignOut,
            "last_seen = 'OSTATNIA_AKTYWNOSC'\nended = 'WYLOGOWANO'",
            "activity",
        ),
        (Shape::InAndOut, "at = 'KIEDY'", "activity"),
        (
            Shape::InAndOut,
            "at = 'KIEDY'\nrecords_activity = false\nevent = 'AKCJA'\nsign_out = 'Wylogowanie'",
            "session log",
        ),
        (Shape::Full, "login = 'KOMPUTER'", "sign-ins"),
    ] {
        let mut program = Site::of(shape).program(&firm);
        program.configure(format!(
            "[sessions]\n{keys}\n[[history]]\ntable = '_revision'\nlogin = 'LOGIN'"
        ));
        let ran = program.on_sandbox("doctor --format json");
        let failed = ran
            .column("check")
            .into_iter()
            .zip(ran.column("status"))
            .filter(|(_, status)| status == "fail");
        assert_eq!(Vec::from_iter(failed.map(|(name, _)| name)), [check], "{keys}: {}", ran.out);
    }
}
