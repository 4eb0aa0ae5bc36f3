//! Locks, sessions and verdicts. Everything here is pure: stores fetch the facts.

mod board;
mod case;
mod holder;
mod keep;
mod row;
mod rules;
mod sentence;
mod session;
mod time;
mod timeline;
mod verdict;
mod warrant;
mod witness;

pub use board::{Board, Log, Reading};
pub use case::Case;
pub use holder::{Holder, LeftBehind};
pub use keep::Keep;
pub use row::{LockRow, holder_key, plain_key};
pub use rules::Rules;
pub use session::{Session, SessionRow};
pub use time::{Instant, Stamp, Zone};
pub use timeline::{Happening, Moment, Note};
pub use verdict::{Doubt, Evidence, Facts, Finding, Verdict, judge};
pub use warrant::{Ground, Override, Refusal, Warrant};
pub use witness::{Window, Witness};
