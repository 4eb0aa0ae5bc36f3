//! Renders the statement files under `assets/sql`.

use minijinja::{AutoEscape, Environment, Value};

use super::{Fault, StoreError};

/// The statement files of one dialect.
pub(super) struct Templates(Environment<'static>);

/// Embeds statement files: `templates!("sqlite": "locks.sql", "delete.sql")`.
macro_rules! templates {
    ($dialect:literal: $($name:literal),+ $(,)?) => {
        $crate::store::template::Templates::new(&[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/sql/", $dialect, "/", $name)),
        )),+])
    };
}
pub(super) use templates;

/// Text as a T-SQL expression, for the setup script, which has no parameters. It is in plain
/// ASCII, so that no tool that carries the script can garble it or take it for a variable.
fn literal(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(b'\'') => "''".into(),
        Ok(plain @ b' '..=b'~') if plain != b'$' => char::from(plain).to_string(),
        _ => format!("' + NCHAR({unit}) + N'"),
    };
    format!("N'{}'", String::from_iter(text.encode_utf16().map(unit)))
}

impl Templates {
    pub fn new(files: &'static [(&'static str, &'static str)]) -> Self {
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.add_filter("literal", literal);
        environment.set_loader(|wanted| {
            let file = files.iter().find(|(name, _)| *name == wanted);
            // A checkout with Windows line endings must send the same bytes as any other.
            Ok(file.map(|(_, source)| source.replace('\r', "")))
        });
        Self(environment)
    }

    /// Renders a statement. The context holds quoted names and parameter names, never values.
    pub fn render(&self, name: &str, context: Value) -> Result<String, StoreError> {
        let rendered = self.0.get_template(name).and_then(|template| template.render(context));
        rendered.map_err(|error| Fault::Server.saying(format!("A statement is faulty: {error:#}")))
    }
}
