//! The dashboard: what it shows and what its keys do.

use std::time::Duration;

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use insta::assert_snapshot;
use lockdesk::desk::{Outage, Update};
use lockdesk::lock::Verdict;
use lockdesk::store::{Audit, Fault, Role};
use lockdesk::tui::{Effect, Event, Job};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use crate::support::pilot::Pilot;

fn outage(fault: Fault) -> Update {
    let error = fault.saying("sql01 can't be reached.");
    Update::Outage(Outage { error, retry_in: Some(Duration::from_secs(4)) })
}

/// Keys that lead to each view and prompt.
const SCENES: [(&str, &str); 18] = [
    ("list", "↓↓"),
    ("zoomed", "/480163⏎⏎"),
    ("found", "/magazyn4"),
    ("not_locked", "/480113⏎"),
    ("filtered_and_sorted", "vsssS a"),
    ("help", "?"),
    ("prompt", "/480112⏎d"),
    ("prompt_for_many", "/480140⏎ ⎋ad⇥after the outage"),
    ("override", "/480377⏎dbrowser crashed⏎sped"),
    ("forced", "/479988⏎d↑→"),
    ("results", "ady"),
    ("trends", "4"),
    ("holders", "2↓↓"),
    ("left_behind", "2/kompletacja2⏎d"),
    ("history", "3↓↓↓"),
    ("keep", "/480140⏎Kstocktake"),
    ("renew", "/480150⏎K"),
    ("restore", "3/479702⏎u"),
];

#[tokio::test]
async fn screens_at_80_by_24() {
    for (name, keys) in SCENES {
        let mut pilot = Pilot::new().await;
        pilot.act(keys).await;
        assert_snapshot!(name, pilot.screen());
    }
}

#[tokio::test]
async fn a_wide_screen_has_the_details_alongside() {
    let mut pilot = Pilot::new().await;
    pilot.resize(120, 24);
    pilot.act("↓↓").await;
    assert_snapshot!(pilot.screen());
}

#[tokio::test]
async fn the_first_frame_has_every_verdict() {
    let pilot = Pilot::new().await;
    let table: String = pilot.screen().lines().skip(3).collect();
    assert!(Verdict::ALL.iter().all(|verdict| table.contains(verdict.name())), "{table}");
}

#[tokio::test]
async fn people_in_the_demo_open_save_and_abandon_documents() {
    let mut pilot = Pilot::new().await;
    (0..600).for_each(|_| pilot.demo.step().unwrap());
    let board = pilot.snapshot().await.board;
    assert!(!pilot.is_locked(480_391) && pilot.is_locked(480_140));
    let new = board.cases.iter().filter(|case| &*case.row.key > "480404");
    assert!(new.clone().count() > 3 && new.clone().any(|case| case.last_seen.is_some()));
}

#[tokio::test]
async fn no_size_panics() {
    for (_, keys) in SCENES {
        let mut pilot = Pilot::new().await;
        pilot.act(keys).await;
        for (width, height) in
            [(0, 0), (1, 1), (7, 2), (14, 47), (48, 9), (50, 14), (200, 3), (116, 5), (400, 90)]
        {
            pilot.resize(width, height);
            pilot.press("↓↑");
            assert!(pilot.screen().lines().all(|line| line.width() <= width.into()));
        }
    }
}

#[tokio::test]
async fn a_prompt_that_cannot_show_its_target_cannot_be_confirmed() {
    for (width, height) in [(7, 2), (14, 47), (80, 8)] {
        let mut pilot = Pilot::new().await;
        pilot.resize(width, height);
        assert!(pilot.press("/480112⏎dy⎋/480377⏎dcrashed⏎spedycja1⏎").is_empty());
        pilot.resize(80, 24);
        assert!(matches!(pilot.press("⏎")[..], [Effect::Start(Job::Release(_))]));
    }
}

#[tokio::test]
async fn the_prompt_keeps_its_target_and_the_cursor_its_lock() {
    let mut pilot = Pilot::new().await;
    pilot.act("↓↓d").await;
    pilot.sql("INSERT INTO _edit VALUES (1, 'older', '2026-01-01 08:00:00')").await;
    pilot.act("⎋").await;
    assert!(pilot.selected().contains("480112"));
    pilot.act("d").await;
    pilot.sql("INSERT INTO _edit VALUES (2, 'older', '2026-01-02 08:00:00')").await;
    pilot.act("y").await;
    assert_eq!(
        [1, 2, 479_310, 479_988, 480_112].map(|refno| pilot.is_locked(refno)),
        [true, true, true, true, false]
    );
    pilot.assert_shows("480112 released");
}

#[tokio::test]
async fn the_prompt_names_hidden_marks_and_a_mark_dies_with_its_row() {
    let mut pilot = Pilot::new().await;
    pilot.act("/480112⏎ /480115⏎ /480163⏎d").await;
    for text in [
        "Release 2 orphaned locks?",
        "480112  WZ 1184/26  magazyn4",
        "480115  WZ 1185/26  magazyn4",
    ] {
        pilot.assert_shows(text);
    }
    pilot.act("⎋").await;
    pilot.sql("UPDATE _edit SET KIEDY = '2026-03-10 08:20:00' WHERE REFNO = 480112").await;
    pilot.act("dy").await;
    assert_eq!(
        [480_112, 480_115, 480_163].map(|refno| pilot.is_locked(refno)),
        [true, false, true]
    );
}

#[tokio::test]
async fn a_lock_replaced_during_the_prompt_stays() {
    let mut pilot = Pilot::new().await;
    pilot.act("/480112⏎d").await;
    pilot.sql("UPDATE _edit SET KIEDY = '2026-03-10 08:20:00' WHERE REFNO = 480112").await;
    pilot.act("y").await;
    pilot.assert_shows("1 changed");
    assert!(pilot.is_locked(480_112));
}

#[tokio::test]
async fn only_y_confirms_an_orphan() {
    let mut pilot = Pilot::new().await;
    assert!(pilot.press("/480112⏎d⏎⏎ d⇥yes, why not⏎⏎").is_empty());
    assert!(pilot.send(Event::Input(Input::Paste("y".into()))).is_none());
    let effects = pilot.press("y");
    assert!(
        matches!(&effects[..], [Effect::Start(Job::Release(request))] if request.reason.as_deref() == Some("yes, why not"))
    );
}

#[tokio::test]
async fn an_override_needs_a_reason_and_the_holder() {
    let mut pilot = Pilot::new().await;
    pilot.act("/480140⏎d⏎magazyn1⏎").await;
    pilot.assert_shows("An override needs a reason.");
    pilot.act("yyy⏎⌫2⏎").await;
    pilot.assert_shows("Type it as it is shown above.");
    assert!(pilot.is_locked(480_140));
    pilot.act("⌫1⏎").await;
    assert!(!pilot.is_locked(480_140));
}

#[tokio::test]
async fn a_kept_lock_goes_only_by_force() {
    let mut pilot = Pilot::new().await;
    pilot.act("/479988⏎dstuck job⏎integracja⏎").await;
    pilot.assert_shows("A kept lock can only be forced.");
    pilot.act("→⏎⏎⏎").await;
    assert!(!pilot.is_locked(479_988));
}

#[tokio::test]
async fn read_only_offers_no_change() {
    let mut pilot = Pilot::with(|config| config.read_only = true).await;
    assert!(!pilot.starts("dy⏎dyadyKx⏎uy2dy3uy1"));
    pilot.press("d");
    pilot.assert_shows("READ-ONLY");
    pilot.assert_shows("This site is read-only");
}

#[tokio::test]
async fn a_login_without_the_right_gets_a_dashboard_that_says_so() {
    let mut pilot = Pilot::new().await;
    let mut snapshot = pilot.snapshot().await;
    (snapshot.access.role, snapshot.access.audit) = (Role::Viewer, Audit::Absent);
    pilot.hear(Update::Snapshot(snapshot));
    assert!(!pilot.starts("dy"));
    pilot.assert_shows("This login has no right to delete locks");
}

#[tokio::test]
async fn stale_data_stays_on_screen_and_cannot_be_released() {
    let mut pilot = Pilot::new().await;
    pilot.press("d");
    pilot.wait(7);
    assert!(!pilot.starts("y⎋↓↓dy"));
    pilot.assert_shows("The server is slow to answer");
    assert!(pilot.hear(outage(Fault::Login)).is_none());
    assert_snapshot!(pilot.screen());
    pilot.press("/7777777⏎");
    pilot.assert_shows("7777777 was not locked at 11:42:07");

    pilot.poll().await;
    assert!(matches!(pilot.press("⎋dy")[..], [Effect::Start(Job::Release(_))]));
}

#[tokio::test]
async fn attention_lapses_without_keys_and_any_key_brings_it_back() {
    let mut pilot = Pilot::new().await;
    for _ in 0..2 {
        pilot.wait(29);
        assert!(pilot.app.is_attended());
        pilot.wait(1);
        pilot.poll().await;
        assert!(!pilot.app.is_attended());
        pilot.press("↓");
    }
}

#[tokio::test]
async fn a_login_typed_without_a_slash_confirms_nothing() {
    for word in ["spedy", "edy", "porady"] {
        let mut pilot = Pilot::new().await;
        assert!(!pilot.starts(word), "{word}");
        pilot.assert_shows("Typing a name?");
        pilot.wait(1);
        assert!(pilot.starts("y"), "{word}");
    }
}

#[tokio::test]
async fn a_release_is_undone_from_the_holders_view() {
    let mut pilot = Pilot::new().await;
    pilot.act("2/biuro2⏎dy").await;
    assert!(!pilot.is_locked(479310));
    pilot.act("uy").await;
    assert!(pilot.is_locked(479310));
}

#[tokio::test]
async fn an_unreadable_log_gets_a_banner_and_no_orphan() {
    let mut pilot = Pilot::new().await;
    pilot.sql("DROP TABLE _sessionlog").await;
    pilot.assert_shows("0 orphaned");
    assert_snapshot!(pilot.screen());
    pilot.press("2d");
    pilot.assert_shows("Their sessions have not been read");
}

#[tokio::test]
async fn a_pasted_refno_is_found_whatever_the_filter() {
    let mut pilot = Pilot::new().await;
    pilot.sql("INSERT INTO _edit VALUES (1480140, 'older', '2026-01-01 08:00:00')").await;
    pilot.press("v");
    pilot.send(Event::Input(Input::Paste(" 480140\r\n".into())));
    assert!(pilot.selected().contains(" 480140 "));
    pilot.sql("DELETE FROM _edit WHERE REFNO = 480140").await;
    pilot.assert_shows("480140 is not locked");

    pilot.sql("DROP TABLE _edit; CREATE TABLE _edit (REFNO, LOGIN, KIEDY)").await;
    pilot.sql("INSERT INTO _edit VALUES ('6F9619FF-8B86', 'older', '2026-01-01 08:00:00')").await;
    pilot.send(Event::Input(Input::Paste("{6f9619ff-8b86}".into())));
    assert!(pilot.selected().contains(" 6F9619FF-8B86 "));
}

#[tokio::test]
async fn wide_letters_keep_the_columns_aligned() {
    let mut pilot = Pilot::new().await;
    pilot.sql("UPDATE _edit SET LOGIN = 'żółć.漢字' WHERE REFNO = 479310").await;
    for width in 1..140 {
        pilot.resize(width, 24);
        pilot.press("/ŻÓŁĆ.漢");
        assert!(width < 60 || pilot.selected().contains("żółć.漢字"));
        pilot.press("⌫⌫⌫⌫⌫⌫⌫⏎");
        let column = |line: &str| line.find(['✖', '■']).map(|at| line[..at].width());
        let columns: Vec<_> = pilot.screen().lines().skip(4).take(2).map(column).collect();
        assert_eq!(columns[0], columns[1], "at {width}");
    }
}

#[tokio::test]
async fn control_characters_are_shown_not_sent() {
    let mut pilot = Pilot::new().await;
    pilot.sql("UPDATE _edit SET LOGIN = char(27) || '[2J'; UPDATE _sessionlog SET LOGIN = char(27) || '[2J', HOST = char(7, 155)").await;
    for keys in ["", "⏎", "⎋/480140⏎d", r"because⏎\u{1b}[2J"] {
        pilot.act(keys).await;
        pilot.assert_shows(r"\u{1b}[2J");
        assert!(
            pilot.buffer().content.iter().all(|cell| !cell.symbol().contains(char::is_control))
        );
    }
    pilot.act("⏎").await;
    assert!(!pilot.is_locked(480_140));
}

#[tokio::test]
async fn keys_as_windows_sends_them_act_once() {
    let mut pilot = Pilot::new().await;
    let mut tap = |code, modifiers| {
        for kind in [KeyEventKind::Press, KeyEventKind::Release] {
            pilot.send(Event::Input(Input::Key(KeyEvent::new_with_kind(code, modifiers, kind))));
        }
    };
    tap(KeyCode::Down, KeyModifiers::NONE);
    tap(KeyCode::Char(' '), KeyModifiers::NONE);
    tap(KeyCode::Char('/'), KeyModifiers::NONE);
    tap(KeyCode::Char('ż'), KeyModifiers::CONTROL | KeyModifiers::ALT);
    pilot.assert_shows("/ż · 1 marked");
    pilot.press("⎋");
    pilot.assert_shows("◆! 479988");
}

#[tokio::test]
async fn escape_never_quits_and_q_does() {
    let mut pilot = Pilot::new().await;
    let opening = pilot.screen();
    assert!(pilot.press("av/q⏎?⎋⎋⎋⎋⎋⎋g").is_empty());
    assert_eq!(pilot.screen(), opening);
    assert!(matches!(pilot.press("q")[..], [Effect::Quit]));
}

#[tokio::test]
async fn a_long_release_shows_progress_and_can_be_stopped() {
    let mut pilot = Pilot::new().await;
    pilot.press("ady");
    pilot.send(Event::Progress(3));
    pilot.assert_shows("3 of 5 ███");
    assert!(matches!(pilot.press("⎋")[..], [Effect::Stop]));
}

#[tokio::test]
async fn without_colour_the_cursor_and_the_threshold_still_show() {
    let mut pilot = Pilot::new().await;
    pilot.app.colour = false;
    let buffer = pilot.buffer();
    assert!(buffer.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    assert!(buffer[(6, 4)].modifier.contains(Modifier::REVERSED));
    assert!(buffer[(6, 5)].modifier.contains(Modifier::BOLD) && buffer[(3, 5)].symbol() == "!");
}

#[tokio::test]
async fn a_lock_is_found_by_its_documents_number() {
    let mut pilot = Pilot::new().await;
    for text in ["WZ 1184/26", "wz1184", "1184"] {
        pilot.act(&format!("/{text}⏎")).await;
        assert!(
            pilot.selected().contains("480112") && !pilot.screen().contains("not locked"),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_failing_context_table_costs_only_its_own_part() {
    for (table, still_shown) in
        [("dpmag", "wew. 214"), ("_users", "changed Ilość"), ("_revision", "WZ 1184/26")]
    {
        let mut pilot = Pilot::new().await;
        pilot.resize(130, 30);
        pilot.act("↓↓").await;
        pilot.sql(&format!("DROP TRIGGER numbering; DROP TABLE {table}")).await;
        for text in [&format!("dbo.{table} can't be read"), still_shown, "✖ ORPHANED"] {
            pilot.assert_shows(text);
        }
    }
}

#[tokio::test]
async fn a_crash_is_one_prompt_and_the_new_sessions_locks_stay() {
    let mut pilot = Pilot::new().await;
    pilot.sql("INSERT INTO _edit VALUES (5, 'kompletacja2', '2026-03-10 09:11:00')").await;
    pilot.act("2/kompletacja2⏎dy⎋").await;
    assert_eq!([5, 480_163, 480_402].map(|refno| pilot.is_locked(refno)), [false, false, true]);
    pilot.act("d").await;
    pilot.assert_shows("kept or may be in use");

    pilot.act("/spedycja1⏎dmy PC crashed⏎spedycja1⏎").await;
    assert!(!pilot.is_locked(480_377));
}

#[tokio::test]
async fn undo_puts_the_lock_back_and_offers_to_keep_it() {
    let mut pilot = Pilot::new().await;
    pilot.act("/480112⏎dyu").await;
    pilot.assert_shows("Put this lock back?");
    pilot.act("y").await;
    pilot.assert_shows("Keep this lock?");
    pilot.act("⏎").await;
    assert!(pilot.selected().contains("kept") && pilot.selected().contains("3h 23m"));

    pilot.act("K→⏎").await;
    assert!(pilot.selected().contains("orphaned"));
    pilot.act("3/480112 2026-03-10⏎").await;
    pilot.assert_shows("1 of 4");
    pilot.act("/wz1163⏎").await;
    pilot.assert_shows("helpdesk2 released the lock on 479702");
}

#[tokio::test]
async fn the_screen_offers_only_what_the_role_may_do() {
    let mut pilot = Pilot::new().await;
    let mut snapshot = pilot.snapshot().await;
    snapshot.access.role = Role::Helpdesk;
    pilot.hear(Update::Snapshot(snapshot.clone()));
    pilot.press("/480140⏎d");
    assert!(pilot.screen().contains("OVERRIDE") && !pilot.screen().contains("forced"));
    pilot.press("⎋/480150⏎d");
    pilot.assert_shows("takes the admin role");

    snapshot.access.audit = Audit::Absent;
    pilot.hear(Update::Snapshot(snapshot));
    pilot.press("⎋");
    assert!(!pilot.screen().contains("K keep"));
    pilot.press("K");
    pilot.assert_shows("Keeping needs the shared audit table");
}

#[tokio::test]
async fn a_summary_is_copied_and_a_view_exported() {
    let mut pilot = Pilot::new().await;
    pilot.act("/480112⏎").await;
    let [Effect::Copy(text)] = &pilot.press("y")[..] else { panic!("nothing was copied") };
    assert_snapshot!(text);

    let [Effect::Save(name, bytes)] = &pilot.press("2/księg⏎e")[..] else {
        panic!("nothing was saved")
    };
    let text = str::from_utf8(bytes).unwrap();
    assert_eq!(name, "lockdesk-holders-20260310-114207.csv");
    assert!(
        text.starts_with("\u{feff}login")
            && text.contains("Księgowość")
            && text.matches("\r\n").count() == 2,
        "{text}"
    );
}

#[tokio::test]
async fn past_the_limit_it_says_so_and_calls_no_document_free() {
    let mut pilot = Pilot::with(|config| config.rules.most_locks = 3).await;
    pilot.press("/480404⏎");
    pilot.assert_shows("There are 16 locks. Only the oldest 3 are read");
    pilot.assert_shows("It is not among the oldest locks");
    let checks = lockdesk::setup::examine(&pilot.desk, None).await;
    assert_eq!(checks[0].finding, "dbo._edit has 16 locks.");
}
