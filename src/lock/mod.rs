//! Locks, sessions, traces and verdicts. Everything here is pure: the facts are fetched elsewhere.

mod board;
mod candidates;
mod case;
mod describe;
mod events;
mod evidence;
mod finding;
mod holder;
mod keep;
mod presence;
mod row;
mod rule;
mod rules;
mod sentence;
mod session;
mod spelling;
mod time;
mod timeline;
mod trace;
mod warrant;

pub use board::{Board, Reading};
pub use case::Case;
pub use events::{EventKind, Events, Grouping};
pub use evidence::{Evidence, Log};
pub use finding::{Doubt, Ending, Finding, Verdict};
pub use holder::{Holder, LeftBehind};
pub use keep::Keep;
pub use row::{LockRow, holder_key, plain_key};
pub use rules::Rules;
pub use session::{DRIFT, LONGEST_SESSION, Session, SessionRow, Sessions, State};
pub use spelling::plain_login;
pub use time::{Instant, Stamp, Time, Zone};
pub use timeline::{Happening, Moment, Note};
pub use trace::{Origin, Trace, TraceTable};
pub use warrant::{Ground, Override, Refusal, Warrant};
