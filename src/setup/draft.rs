//! A configuration that is being put together, and its text with comments.

use std::fmt;

use toml::Value;

use crate::text::clean;

/// One key, set or left for the administrator to fill in.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its name.
    pub key: String,
    /// Its value. Without one it is written as a comment.
    pub value: Option<Value>,
    /// What it means.
    pub note: &'static str,
}

/// A table of the file, or its top level.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// As in `[locks]`. Empty for the top level.
    pub heading: &'static str,
    /// The comment above it.
    pub note: &'static str,
    /// Its keys.
    pub settings: Vec<Setting>,
}

impl Section {
    /// An empty section.
    pub fn new(heading: &'static str, note: &'static str) -> Self {
        Self { heading, note, settings: Vec::new() }
    }

    /// Adds a key.
    #[must_use]
    pub fn with(mut self, key: &str, value: Option<impl Into<Value>>, note: &'static str) -> Self {
        self.settings.push(Setting { key: key.into(), value: value.map(Into::into), note });
        self
    }

    /// Adds a key whose value is a name.
    #[must_use]
    pub fn naming(self, key: &str, name: Option<&impl ToString>, note: &'static str) -> Self {
        self.with(key, name.map(ToString::to_string), note)
    }

    /// Sets a key, or with `None` unsets it.
    pub fn set(&mut self, key: &str, value: Option<Value>) {
        let stands_in_for = [("login", "user_id"), ("user_id", "login")];
        if let Some((_, other)) =
            stands_in_for.iter().find(|(one, _)| *one == key && value.is_some())
        {
            self.settings.retain(|setting| setting.key != *other);
        }
        match self.settings.iter_mut().find(|setting| setting.key.eq_ignore_ascii_case(key)) {
            Some(setting) => setting.value = value,
            None => self.settings.push(Setting { key: key.into(), value, note: "" }),
        }
    }

    /// A key's text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|setting| setting.key == key)?.value.as_ref()?.as_str()
    }

    /// Its name, without brackets.
    pub fn name(&self) -> &str {
        self.heading.trim_matches(['[', ']'])
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note.lines().try_for_each(|line| writeln!(f, "# {line}"))?;
        self.heading.lines().try_for_each(|line| writeln!(f, "{line}"))?;
        for Setting { key, value, note } in &self.settings {
            let line = match value {
                Some(value) => format!("{key} = {value}"),
                None if note.is_empty() => continue,
                None => format!("# {} = \"…\"", clean(key)),
            };
            let comment = if note.is_empty() { String::new() } else { format!("# {note}") };
            writeln!(f, "{}", format!("{line:<33} {comment}").trim_end())?;
        }
        Ok(())
    }
}

/// A whole file.
#[derive(Clone, Debug, Default)]
pub struct Draft(pub Vec<Section>);

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sections: Vec<_> = self.0.iter().map(Section::to_string).collect();
        f.write_str(&sections.join("\n"))
    }
}
