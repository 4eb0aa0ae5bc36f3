//! A verdict's evidence as JSON, the same for scripts and in the journal.

use serde_json::{Value, json};

use super::{Case, Instant, Origin, Session, Trace};

impl Case {
    /// One of the holder's sessions.
    pub fn describe_session(&self, session: &Session) -> Value {
        let time = |at: Option<Instant>| at.map(|at| self.zone.rfc3339(at));
        json!({
            "started": time(session.started),
            "last_seen": time(session.last_seen),
            "ended": time(session.ended()),
            "open": session.is_open(),
            "host": session.host,
            "candidate": self.is_candidate(session),
        })
    }

    /// Its [traces](Self::telling_traces).
    pub fn describe_traces(&self) -> Vec<Value> {
        let describe = |(trace, counts): (&Trace, bool)| {
            let (kind, table) = match &trace.origin {
                Origin::OtherLock => ("lock", None),
                Origin::Table(table) => ("row", Some(&**table)),
                Origin::Document(table) => ("document", Some(&**table)),
            };
            json!({"at": self.zone.rfc3339(trace.at), "kind": kind, "table": table, "counts": counts})
        };
        self.telling_traces().map(describe).collect()
    }
}
