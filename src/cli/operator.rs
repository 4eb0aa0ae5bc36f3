//! Asking the person at the terminal.

use std::io::{self, IsTerminal, Write};

use super::print::say;
use crate::config::ConfigError;
use crate::text::clean;

pub(super) fn is_present() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// A change needs `--yes`, or somebody to ask.
pub(super) fn require(yes: bool) -> Result<(), ConfigError> {
    let message = "Nothing was changed: there is no terminal to ask on. Add --yes to go ahead.";
    if yes || is_present() { Ok(()) } else { Err(ConfigError(message.into())) }
}

/// The answer to a question, which is `default` if they just press Enter.
pub(super) fn answers(question: &str, default: &str) -> io::Result<String> {
    let hint = if default.is_empty() { String::new() } else { format!(" [{default}]") };
    let answer = read(&format!("{question}{hint}: "))?;
    Ok(if answer.is_empty() { default.into() } else { answer })
}

pub(super) fn agrees(question: &str, default: bool) -> io::Result<bool> {
    let prompt = format!("{question} {} ", if default { "[Y/n]" } else { "[y/N]" });
    loop {
        match &*read(&prompt)?.to_lowercase() {
            "" => return Ok(default),
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => say("Answer y or n."),
        }
    }
}

fn read(prompt: &str) -> io::Result<String> {
    write!(io::stderr(), "{}", clean(prompt))?;
    let mut answer = String::new();
    match io::stdin().read_line(&mut answer)? {
        0 => Err(io::Error::other("There was no answer, so nothing was changed.")),
        _ => Ok(answer.trim().into()),
    }
}
