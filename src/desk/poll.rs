//! Watching the locks: one round trip a poll, a slow log read sparingly, and outages ridden out.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::{Desk, Directory, Report};
use crate::lock::Board;
use crate::store::{Access, Depth, Fault, Fetched, Scope, StoreError};

/// Resting 49 times as long as a read took keeps the log's share of the server's time at 2%.
pub const REST_FACTOR: u32 = 49;

/// How often the log is read for a dashboard that nobody is using.
pub const UNATTENDED_LOG_PACE: Duration = Duration::from_secs(10);

/// The longest that locks wait for the log before they are read alone.
const PATIENCE: Duration = Duration::from_secs(1);

/// The least rest between tries on a log that keeps failing.
const LOG_RETRY: Duration = Duration::from_secs(10);

const FIRST_BACK_OFF: Duration = Duration::from_secs(1);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(15);

/// What the watcher is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Poll now, even while paused.
    Refresh,
    /// Stop polling, or go on.
    Pause(bool),
    /// Whether somebody is using the dashboard. Their return brings a poll at once.
    Attended(bool),
}

/// What the watcher reports.
#[derive(Clone, Debug)]
pub enum Update {
    /// The locks as they are now.
    Snapshot(Snapshot),
    /// The locks could not be read.
    Outage(Outage),
    /// The locks' documents and people have been looked up.
    Directory(Arc<Directory>),
    /// The most locks in each of the last hours, where they were observed.
    Sparkline(Vec<Option<u32>>),
    /// Changes that were `unknown` have their outcome.
    Settled(Vec<Report>),
}

/// One poll's result.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The locks.
    pub board: Arc<Board>,
    /// How things stand with the session log.
    pub log: LogState,
    /// Who the server takes us for.
    pub access: Access,
}

/// How things stand with the session log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogState {
    /// Its first read is under way.
    Awaited,
    /// It was read at [`Board::evidence_at`].
    Read,
    /// It can't be read.
    Unreadable(StoreError),
}

/// A poll that failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outage {
    /// Why.
    pub error: StoreError,
    /// The wait before the next try. A refused login gets none.
    pub retry_in: Option<Duration>,
}

type LogRead = AbortOnDropHandle<Result<Fetched, StoreError>>;

struct Watcher {
    desk: Arc<Desk>,
    /// The read of locks and log that is under way, and when it began.
    reading: Option<(LogRead, Instant)>,
    log_due: Instant,
    /// When the log is due if nobody is attending.
    log_due_unattended: Instant,
    attended: bool,
    log_cost: Duration,
    log: LogState,
    /// The newest board that came with its own evidence.
    evidence: Option<Arc<Board>>,
    /// The locks as they have been read since the read under way began.
    newer: Option<Arc<Board>>,
}

impl Desk {
    /// Polls every `refresh` until either channel closes.
    pub async fn watch(
        self: Arc<Self>,
        refresh: Duration,
        mut controls: mpsc::UnboundedReceiver<Control>,
        updates: mpsc::Sender<Update>,
    ) {
        let (boards, latest) = watch::channel(None);
        let _beside_the_polls = [
            tokio::spawn(self.clone().watch_directory(latest.clone(), updates.clone())),
            tokio::spawn(self.clone().watch_trends(latest, refresh, updates.clone())),
        ]
        .map(AbortOnDropHandle::new);
        let mut watcher = Watcher::new(self.clone());
        let (mut paused, mut back_off) = (false, FIRST_BACK_OFF);
        let mut due = Some(Instant::now());
        loop {
            let polled = tokio::select! {
                biased;
                control = controls.recv() => {
                    match control {
                        None => return,
                        Some(Control::Pause(pause)) => paused = pause,
                        Some(Control::Attended(attended)) => {
                            watcher.attended = attended;
                            if !attended {
                                continue;
                            }
                        }
                        Some(Control::Refresh) => watcher.retry_log_now(),
                    }
                    due = (!paused || control == Some(Control::Refresh)).then(Instant::now);
                    continue;
                }
                read = watcher.log_arrives(), if !paused => match watcher.absorb(read) {
                    Ok(None) => continue,
                    Ok(Some(snapshot)) => Ok(snapshot),
                    Err(error) => Err(error),
                },
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    let began = Instant::now();
                    let polled = watcher.poll(refresh).await;
                    // A poll that overran is followed by a breather, not by a burst.
                    due = Some((began + refresh).max(Instant::now() + refresh / 10));
                    polled
                }
            };
            let update = match polled {
                Ok(snapshot) => {
                    back_off = FIRST_BACK_OFF;
                    boards.send_replace(Some(snapshot.board.clone()));
                    Update::Snapshot(snapshot)
                }
                Err(error) => {
                    watcher.after_outage(error.fault);
                    let retry_in = (error.fault != Fault::Login).then_some(back_off);
                    due = retry_in.map(|wait| Instant::now() + wait);
                    back_off = (back_off * 2).min(LONGEST_BACK_OFF);
                    Update::Outage(Outage { error, retry_in })
                }
            };
            due = due.filter(|_| !paused);
            let connected = matches!(update, Update::Snapshot(_));
            if updates.send(update).await.is_err() {
                return;
            }
            let settled = if connected { self.settle().await } else { Vec::new() };
            if !settled.is_empty() && updates.send(Update::Settled(settled)).await.is_err() {
                return;
            }
        }
    }
}

impl Watcher {
    fn new(desk: Arc<Desk>) -> Self {
        Self {
            desk,
            reading: None,
            log_due: Instant::now(),
            log_due_unattended: Instant::now(),
            attended: true,
            log_cost: Duration::ZERO,
            log: LogState::Awaited,
            evidence: None,
            newer: None,
        }
    }

    async fn poll(&mut self, refresh: Duration) -> Result<Snapshot, StoreError> {
        let now = Instant::now();
        let is_wanted = self.attended || now >= self.log_due_unattended;
        if self.reading.is_none() && now >= self.log_due && is_wanted {
            self.log_due_unattended = now + UNATTENDED_LOG_PACE;
            let store = self.desk.store.clone();
            let read = tokio::spawn(async move { store.read(Scope::All, Depth::WithLog).await });
            self.reading = Some((AbortOnDropHandle::new(read), now));
            // A log that is known to be slow goes on in the background from the start.
            if self.log_cost < PATIENCE.min(refresh) / 2
                && let Ok(read) = timeout(PATIENCE, self.log_arrives()).await
                && let Some(snapshot) = self.absorb(read)?
            {
                return Ok(snapshot);
            }
        }
        let Fetched { reading, access, .. } =
            self.desk.store.read(Scope::All, Depth::LocksOnly).await?;
        let board = match &self.evidence {
            Some(evidence) => evidence.carried_to(reading),
            None => Board::new(reading, &self.desk.rules),
        };
        let board = Arc::new(board);
        self.newer = self.reading.is_some().then(|| board.clone());
        Ok(Snapshot { board, log: self.log.clone(), access })
    }

    async fn log_arrives(&mut self) -> Result<Fetched, StoreError> {
        let Some((read, _)) = &mut self.reading else { return pending().await };
        read.await.unwrap_or_else(|error| Err(Fault::Server.saying(error.to_string())))
    }

    /// Takes in a finished read of the log. `None` means that it failed, and locks may not.
    fn absorb(
        &mut self,
        read: Result<Fetched, StoreError>,
    ) -> Result<Option<Snapshot>, StoreError> {
        let elapsed = self.reading.take().map(|(_, began)| began.elapsed()).unwrap_or_default();
        let newer = self.newer.take();
        let fetched = match read {
            Ok(fetched) => fetched,
            Err(error) if error.fault.is_connection() => return Err(error),
            Err(error) => {
                // One failure may be a hiccup. From the second on, both count as load.
                if matches!(self.log, LogState::Unreadable(_)) {
                    self.log_due = Instant::now() + (elapsed * 2 * REST_FACTOR).max(LOG_RETRY);
                }
                (self.log, self.evidence) = (LogState::Unreadable(error), None);
                return Ok(None);
            }
        };
        (self.log, self.log_cost) = (LogState::Read, fetched.log_cost);
        self.log_due = Instant::now() + self.log_cost * REST_FACTOR;
        let board = self.evidence.insert(Arc::new(Board::new(fetched.reading, &self.desk.rules)));
        let board = match newer {
            Some(newer) => Arc::new(board.carried_to(newer.reading())),
            None => board.clone(),
        };
        Ok(Some(Snapshot { board, log: LogState::Read, access: fetched.access }))
    }

    /// A failure of the log during an outage says nothing about the log. Its pace still holds.
    fn after_outage(&mut self, fault: Fault) {
        if fault.is_connection() || fault == Fault::Timeout {
            (self.reading, self.newer) = (None, None);
        }
        self.retry_log_now();
        if self.evidence.is_none() {
            self.log = LogState::Awaited;
        }
    }

    /// An operator who has just mended the log need not wait. A slow log keeps its pace.
    fn retry_log_now(&mut self) {
        if matches!(self.log, LogState::Unreadable(_)) {
            self.log_due = Instant::now();
        }
    }
}
