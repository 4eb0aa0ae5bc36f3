//! The rows of the rule that rest on traces, flags and the locks' clock.

use chrono::TimeDelta;
use lockdesk::lock::Verdict::{self, Active, Fresh, Idle, Orphaned, Unverified};
use lockdesk::lock::{Board, Rules, Stamp};

use crate::support::cases::NO;
use crate::support::scene::{HOLDER, Scene, in_utc, session};

fn crashed() -> Scene {
    Scene::new(200).sessions(&[[240, 190, NO]]).somebody_seen(0)
}

/// With a colleague who is at work, and signed in.
fn flagged(lock: i64) -> Scene {
    Scene::new(lock).flagged("biuro1", 100, true).traced_by("biuro1", 1)
}

fn signed_in_only(lock: i64) -> Scene {
    Scene { signed_in_only: true, ..flagged(lock) }
}

fn sign_ins(lock: i64) -> Scene {
    Scene { records_activity: false, ..Scene::new(lock).somebody_seen(0) }
}

fn unproven_clock(scene: Scene) -> Scene {
    Scene { rules: Rules { locks_timezone: None, ..in_utc() }, ..scene }
}

fn lapsing(scene: Scene) -> Scene {
    Scene { rules: Rules { lifetime: Some(TimeDelta::minutes(30)), ..in_utc() }, ..scene }
}

fn dated(day: &str) -> Scene {
    let mut scene = Scene::new(0).sessions(&[[3000, 2000, 1000]]).somebody_seen(0);
    scene.locks[0].since = Some(Stamp(format!("{day} 00:00:00")));
    scene
}

#[rustfmt::skip]
fn stories() -> Vec<(&'static str, Scene, Verdict)> {
    let back = || crashed().sessions(&[[100, 1, NO]]);
    let planned = |login, started| session(login, [started, NO, started - 480]);
    vec![
        ("a crash", crashed(), Orphaned),
        ("the document was changed just now", crashed().on_document(2), Active),
        ("it was changed an hour ago", crashed().on_document(60), Idle),
        ("it was changed before the silence", crashed().on_document(190), Orphaned),
        ("another document was changed", crashed().traced(2), Active),
        ("somebody else changed one", crashed().traced_by("biuro1", 2), Orphaned),
        ("another lock was taken", crashed().lock(HOLDER, 1), Active),
        ("a young lock with a trace", Scene::new(30).traced(2), Fresh),
        ("a later session accounts for the trace", back().traced(2), Orphaned),
        ("but not for one on the document", back().on_document(2), Active),
        ("nor for one from before it began", back().traced(110).traced(2), Idle),
        ("nor for one after it fell silent", crashed().sessions(&[[100, 90, NO]]).traced(2), Active),
        ("a trace before the sign-out", Scene::new(200).sessions(&[[240, 30, 30]]).on_document(40), Orphaned),
        ("a trace after the sign-out", Scene::new(200).sessions(&[[240, 30, 30]]).on_document(20), Idle),
        ("a colleague runs into the lock", crashed().on_document_by("anybody", 2), Orphaned),
        ("a device changes the document", crashed().on_document_by("skaner_api", 2), Active),
        ("a session that is renewed", Scene::new(200).on("PC1", [240, 181, 180]).on("PC1", [180, 121, 120]).on("PC1", [120, 1, NO]), Active),
        ("renewed each hour, a minute late", Scene::new(200).on("PC1", [240, 182, 181]).on("PC1", [180, 122, 121]).on("PC1", [120, 62, 61]).on("PC1", [60, 1, NO]), Active),
        ("signed out and in again once", Scene::new(200).on("PC1", [240, 182, 181]).on("PC1", [180, 1, NO]), Orphaned),
        ("one that is closed at the next sign-in", Scene::new(200).on("PC1", [240, 195, 120]).on("PC1", [120, 1, NO]), Orphaned),
        ("a look-alike is at work", crashed().traced_by(r"FIRMA\magazyn4", 2), Unverified),
        ("a longer login is somebody else", crashed().traced(300).traced_by("magazyn41", 2), Orphaned),
        ("activity that only protects", Scene { records_activity: false, ..crashed() }, Unverified),

        ("its lifetime has run out", lapsing(Scene::new(31)), Orphaned),
        ("its lifetime is running", lapsing(Scene::new(29)), Fresh),
        ("it has run out, but work goes on", lapsing(Scene::new(31).on_document(2)), Fresh),

        ("the flag is unset", flagged(200).flagged(HOLDER, 240, false), Orphaned),
        ("the flag is set", flagged(200).flagged(HOLDER, 240, true), Unverified),
        ("unset, with a trace an hour old", flagged(200).flagged(HOLDER, 240, false).traced(60), Orphaned),
        ("unset, with a trace minutes old", flagged(200).flagged(HOLDER, 240, false).traced(10), Active),
        ("unset, and the lock is young", flagged(40).flagged(HOLDER, 240, false).traced(30), Unverified),
        ("unset, but a scanner's is set", flagged(200).flagged(HOLDER, 240, false).flagged(HOLDER, 9000, true), Unverified),
        ("a flag that has been set for months", flagged(200).flagged(HOLDER, 240, false).flagged(HOLDER, 90_000, true), Orphaned),
        ("everybody's is unset", Scene::new(200).flagged(HOLDER, 240, false).flagged("biuro1", 99, false).traced_by("biuro1", 1), Unverified),

        ("no row among those signed in", signed_in_only(200), Orphaned),
        ("no row, and the lock is minutes old", signed_in_only(10), Fresh),
        ("no row, but a job's traces", signed_in_only(200).traced(100), Idle),
        ("a row from months ago", signed_in_only(200).flagged(HOLDER, 90_000, true), Unverified),
        ("a row from after the lock", signed_in_only(200).flagged(HOLDER, 100, true).traced(1), Orphaned),
        ("no row, and nobody is at work", Scene { history: vec![], ..signed_in_only(200) }, Unverified),
        ("no row, nor for those at work", signed_in_only(200).traced_by("biuro2", 1).traced_by("biuro3", 1), Unverified),

        ("the activity table went on", sign_ins(200).active(HOLDER, 195).active("biuro1", 1), Orphaned),
        ("it has stopped", sign_ins(200).active(HOLDER, 195).active("biuro1", 150), Unverified),
        ("it lost the holder before the lock", sign_ins(200).active(HOLDER, 300).active("biuro1", 1), Unverified),
        ("it went on, but the holder has signed in", sign_ins(200).active(HOLDER, 195).active("biuro1", 1).sessions(&[[5, NO, NO]]), Unverified),
        ("it went on only for a job", sign_ins(200).active(HOLDER, 195).active("job", 20).active("biuro1", 190).traced_by("biuro1", 1), Unverified),

        ("signed in again on the same PC", sign_ins(1500).on("PC1", [1600, NO, NO]).on("pc1", [300, NO, NO]), Orphaned),
        ("signed in again on another", sign_ins(1500).on("PC1", [1600, NO, NO]).on("PC2", [300, NO, NO]), Unverified),
        ("the same PC, but the lock is today's", sign_ins(200).on("PC1", [240, NO, NO]).on("PC1", [144, NO, NO]), Unverified),
        ("signed in again, somewhere", sign_ins(1500).sessions(&[[1600, NO, NO], [600, NO, 400]]), Orphaned),
        ("the same on a login that is shared", sign_ins(1500).sessions(&[[1600, NO, NO], [600, NO, 400], [500, NO, 300]]), Unverified),
        ("every table stopped days ago", Scene::new(9000).on("PC1", [9100, NO, NO]).on("PC1", [8000, NO, NO]), Unverified),
        ("a scanner that has been on for days", sign_ins(200).on("SK", [4000, NO, NO]).on("PC1", [240, NO, 190]), Unverified),
        ("that scanner was signed in to again", sign_ins(200).on("SK", [4000, NO, NO]).on("SK", [240, NO, 190]), Orphaned),

        ("back at work, by an unproven clock", unproven_clock(back()), Unverified),
        ("a new lock proves the clock", unproven_clock(back().lock("biuro1", 30)), Orphaned),
        ("gone, so the clock does not matter", unproven_clock(crashed()), Orphaned),
        ("several people's rows are ahead", crashed().row(session("a", [60, -30, NO])).row(session("b", [60, -40, NO])), Unverified),
        ("one stranger's row is ahead", crashed().row(session("a", [60, -30, NO])), Orphaned),
        ("an end as planned as one to come", Scene::new(200).row(planned(HOLDER, 500)).row(planned("biuro1", 9)), Unverified),
        ("today's date alone", dated("2026-06-10"), Unverified),
        ("a date alone, and a sign-out on that day", dated("2026-06-09"), Unverified),
        ("a date alone, and a sign-out the day after", dated("2026-06-08"), Orphaned),
    ]
}

#[test]
fn each_story_gets_its_verdict_and_a_sentence_that_fits_its_timeline() {
    let mut told = String::new();
    for (story, scene, verdict) in stories() {
        let case = scene.case();
        assert_eq!(case.verdict(), verdict, "{story}: {}", case.sentence());
        told += &format!("{story}: {}\n", case.sentence());
        for moment in case.timeline(&[]) {
            told += &format!("    {:>12} {moment}\n", case.zone.brief(moment.at, case.now));
        }
    }
    insta::assert_snapshot!(told);
}

#[test]
fn evidence_or_keeps_that_cannot_be_read_leave_no_orphan() {
    for (story, scene, _) in stories() {
        for keeps_unread in [false, true] {
            let (mut reading, mut evidence) = (scene.reading(), scene.evidence());
            (reading.keeps_unread, evidence.is_whole) = (keeps_unread, keeps_unread);
            let board = Board::new(reading, Some(&evidence), &scene.rules.clone().into());
            assert!(board.cases.iter().all(|case| case.verdict() != Orphaned), "{story}");
        }
    }
}
