//! The dashboard on the demo's opening scene, with its clock stopped and no terminal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyModifiers};
use lockdesk::config::Config;
use lockdesk::demo::{self, Demo};
use lockdesk::desk::{Desk, EvidenceState, Snapshot, Update};
use lockdesk::store::Scope;
use lockdesk::tui::{App, Effect, Event, Relay, draw};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use tokio_util::sync::CancellationToken;
use unicode_width::UnicodeWidthStr;

pub struct Pilot {
    pub app: App,
    pub desk: Desk,
    pub demo: Demo,
    relay: Relay,
    size: Size,
    now: Instant,
}

impl Pilot {
    pub async fn new() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(change: impl FnOnce(&mut Config)) -> Self {
        let mut config = demo::config().unwrap();
        config.rules.timezone = Some(chrono_tz::Europe::Warsaw);
        change(&mut config);
        let clock = Arc::new(|| "2026-03-10T11:42:07+01:00".parse().unwrap());
        let demo = Demo::new(&config, Some(clock)).unwrap();
        let (desk, size, now) =
            (demo.desk(&config).await.unwrap(), Size::new(80, 24), Instant::now());
        let app = App::new(&desk, config.refresh, size, now);
        let mut pilot = Self { app, desk, demo, relay: Relay::default(), size, now };
        pilot.poll().await;
        pilot
    }

    pub async fn snapshot(&self) -> Snapshot {
        let look = self.desk.look(Scope::All).await.unwrap();
        let evidence = look.gap.map_or(EvidenceState::Read, EvidenceState::Unreadable);
        Snapshot { board: Arc::new(look.board), evidence, access: look.access }
    }

    pub async fn poll(&mut self) {
        let snapshot = self.snapshot().await;
        let directory = self.desk.directory(snapshot.board.cases.iter()).await;
        self.hear(Update::Snapshot(snapshot));
        self.hear(Update::Directory(directory.into()));
        self.answer().await;
    }

    async fn answer(&mut self) {
        if let Some(question) = self.app.question() {
            let reply = question.ask(&self.desk).await;
            self.send(Event::Reply(reply));
        }
    }

    /// Changes the database behind the dashboard's back, and polls.
    pub async fn sql(&mut self, sql: &str) {
        self.demo.sandbox().edit(|database| database.execute_batch(sql)).unwrap();
        self.poll().await;
    }

    pub fn is_locked(&self, refno: i64) -> bool {
        let sql = "SELECT count(*) FROM _edit WHERE REFNO = ?";
        self.demo
            .sandbox()
            .edit(|database| database.query_row(sql, [refno], |row| row.get(0)))
            .unwrap()
    }

    pub fn send(&mut self, event: Event) -> Option<Effect> {
        self.app.update(event, self.now)
    }

    pub fn hear(&mut self, update: Update) -> Option<Effect> {
        let event = self.relay.pass(update);
        self.send(event)
    }

    pub fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.send(Event::Tick);
    }

    pub fn resize(&mut self, width: u16, height: u16) {
        self.size = Size::new(width, height);
        self.send(Event::Input(Input::Resize(width, height)));
    }

    /// Types keys, where `⏎ ⎋ ⇥ ⌫ ↑ ↓ →` stand for their keys. Returns the effects, undone.
    pub fn press(&mut self, keys: &str) -> Vec<Effect> {
        let code = |key| match key {
            '⏎' => KeyCode::Enter,
            '⎋' => KeyCode::Esc,
            '⇥' => KeyCode::Tab,
            '⌫' => KeyCode::Backspace,
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            '→' => KeyCode::Right,
            letter => KeyCode::Char(letter),
        };
        let press =
            |key| self.send(Event::Input(Input::Key(KeyEvent::new(code(key), KeyModifiers::NONE))));
        keys.chars().filter_map(press).collect()
    }

    /// Whether typing these keys starts a change.
    pub fn starts(&mut self, keys: &str) -> bool {
        self.press(keys).iter().any(|effect| matches!(effect, Effect::Start(_)))
    }

    /// Types keys and carries out what they ask of the desk.
    pub async fn act(&mut self, keys: &str) {
        for key in keys.chars() {
            for effect in self.press(&key.to_string()) {
                if let Effect::Start(job) = effect {
                    let reports = job.run(&self.desk, &CancellationToken::new(), drop).await;
                    self.send(Event::Done(reports));
                    self.poll().await;
                }
            }
            self.answer().await;
        }
    }

    pub fn buffer(&self) -> Buffer {
        let mut terminal =
            Terminal::new(TestBackend::new(self.size.width, self.size.height)).unwrap();
        terminal.draw(|frame| draw(frame, &self.app)).unwrap().buffer.clone()
    }

    pub fn screen(&self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = cells.get(column) {
                line += cell.symbol();
                column += cell.symbol().width().max(1);
            }
            line.trim_end().to_owned() + "\n"
        };
        buffer.content.chunks(self.size.width.max(1).into()).map(line).collect()
    }

    /// The line that has the cursor.
    pub fn selected(&self) -> String {
        self.screen().lines().find(|line| line.starts_with("│▶")).unwrap_or_default().into()
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }
}
