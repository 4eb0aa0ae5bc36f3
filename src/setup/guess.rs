//! What a name suggests, in Polish and English.
//!
//! Each list has its surest word first. A word of up to three letters must be the name or a
//! whole part of it, and a longer one may be anywhere in it.

use crate::config::ColumnName;
use crate::store::Kind;

pub const LOCK_TABLE: &[&str] = &["_edit", "editlock", "locks", "blokad", "lock", "edit"];
pub const LOG_TABLE: &[&str] =
    &["_sessionlog", "sessionlog", "session", "sesj", "logowan", "login"];

pub const KEY: &[&str] =
    &["refno", "document", "dokument", "resource", "record", "rekord", "doc", "key"];
pub const LOGIN: &[&str] = &[
    "login",
    "username",
    "uzytkownik",
    "user",
    "operator",
    "konto",
    "account",
    "owner",
    "holder",
    "lockedby",
    "createdby",
    "kto",
    "by",
];
pub const EXPIRES: &[&str] = &["expir", "wygas", "wazn", "until", "valid", "lease"];
pub const STARTED: &[&str] = &[
    "kiedy", "start", "zalog", "logowan", "login", "logon", "signin", "poczat", "rozpocz", "since",
    "locked", "creat", "utworz", "od", "at", "data", "date", "czas", "time",
];
pub const LAST_SEEN: &[&str] = &[
    "aktyw",
    "activ",
    "seen",
    "heartbeat",
    "ping",
    "request",
    "access",
    "ostat",
    "last",
    "odswiez",
];
pub const ENDED: &[&str] = &[
    "wylog", "logout", "logoff", "signout", "koniec", "zakoncz", "ended", "endtime", "enddate",
    "closed", "end", "do",
];
pub const HOST: &[&str] = &[
    "komputer",
    "workstation",
    "stacja",
    "stanowisko",
    "computer",
    "host",
    "machine",
    "pc",
    "adres",
    "addr",
    "ip",
];
pub const SESSION: &[&str] = &["session", "sesj", "sid"];
pub const EVENT: &[&str] =
    &["event", "zdarzen", "akcja", "action", "operacja", "rodzaj", "type", "typ", "what"];
pub const SIGN_OUT: &[&str] = &["wylog", "logout", "logoff", "signout", "signedout", "loggedout"];

pub const DOCUMENT_TABLE: &[&str] =
    &["dpmag", "dokument", "document", "faktur", "invoice", "zamowien", "order"];
pub const NUMBER: &[&str] =
    &["nrdok", "numerdok", "docno", "docnum", "documentn", "numer", "number", "symbol", "nr"];

pub const PEOPLE_TABLE: &[&str] = &["_users", "users", "uzytkownicy", "operatorzy", "pracownicy"];
pub const FIRST_NAME: &[&str] = &["imie", "firstname", "givenname"];
pub const LAST_NAME: &[&str] = &["nazwisko", "lastname", "surname"];
pub const NAME: &[&str] = &["fullname", "displayname", "nazwa", "name"];
pub const PHONE: &[&str] = &["telefon", "phone", "tel", "komork", "mobile", "gsm"];
pub const EMAIL: &[&str] = &["email", "mail"];

/// The vendor's logs, each with the word that its lines begin with.
pub const HISTORY_TABLES: [(&str, &str); 4] = [
    ("_revision", "changed"),
    ("_error", "error:"),
    ("_dziennik", "logged"),
    ("_historia", "logged"),
];

/// One column from each of these.
pub const WHAT_HAPPENED: [&[&str]; 2] = [
    &["caption", "tytul", "title", "zdarzen", "akcja", "opis", "descr"],
    &["nvalue", "komunikat", "message", "tresc"],
];

/// How sure it is that `name` means what `words` do. Less is surer.
pub fn rank(name: &str, words: &[&str]) -> Option<(bool, usize, usize)> {
    let name = deunicode::deunicode(name);
    // `LastSeen` and `LAST_SEEN` have the same parts.
    let mut spaced = String::new();
    for (previous, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let (whole, joined) = (name.to_lowercase(), spaced.replace(' ', ""));
    let is_in = |word: &&str| match word.len() {
        ..=3 => spaced.split(' ').any(|part| part == *word),
        _ => joined.contains(word) || whole == *word,
    };
    let place = words.iter().position(is_in)?;
    Some((whole != words[place], place, name.len()))
}

/// Whether a kind of event says "signed out" and nothing else. One such as `LOGOUT_CANCELLED`,
/// taken for a sign-out, would orphan the locks of somebody at work.
pub fn is_sign_out_event(kind: &str) -> bool {
    let mut letters = deunicode::deunicode(kind).to_lowercase();
    letters.retain(|letter| letter.is_ascii_alphabetic());
    let word = letters.trim_start_matches("user").trim_end_matches("uzytkownika");
    SIGN_OUT.contains(&word) || ["wylogowanie", "wylogowano", "wylogowany"].contains(&word)
}

/// A table's columns, from which each is picked at most once.
pub struct Picker(Vec<(ColumnName, Kind)>);

impl Picker {
    pub fn new(columns: Vec<(ColumnName, Kind)>) -> Self {
        Self(columns)
    }

    /// The likeliest column of these kinds.
    pub fn pick(&mut self, words: &[&str], kinds: &[Kind]) -> Option<ColumnName> {
        self.pick_unless(words, &[], kinds)
    }

    /// The same, passing over names that also suggest something else.
    pub fn pick_unless(
        &mut self,
        words: &[&str],
        unless: &[&str],
        kinds: &[Kind],
    ) -> Option<ColumnName> {
        let ranked = self.0.iter().enumerate().filter_map(|(index, (name, kind))| {
            let preference = kinds.iter().position(|wanted| wanted == kind)?;
            rank(&name.0, unless).is_none().then_some((preference, rank(&name.0, words)?, index))
        });
        let (.., index) = ranked.min()?;
        Some(self.0.remove(index).0)
    }

    /// The first column of this kind, whatever its name.
    pub fn any(&mut self, kind: Kind) -> Option<ColumnName> {
        let index = self.0.iter().position(|column| column.1 == kind)?;
        Some(self.0.remove(index).0)
    }
}
