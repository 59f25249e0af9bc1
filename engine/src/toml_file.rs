//! Decodes and parses hand-written TOML files, and reports errors with their line.

use std::fmt;

use encoding_rs::UTF_8;
use protocol::text::{did_you_mean, printable};
use serde::de::DeserializeOwned;
use toml::de::DeTable;

/// An error in a user's file, with its position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}, line {}: {}", self.file, self.line, self.message);
        f.write_str(&printable(&text))
    }
}

/// A file's name and text. The text has no byte-order mark, and its lines end in `\n`.
#[derive(Clone, Debug)]
pub struct TomlFile {
    name: String,
    text: String,
    /// The offset of each `\n`, so that finding a line does not scan the text.
    line_ends: Vec<usize>,
}

impl TomlFile {
    /// Accepts UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (text, encoding, malformed) = UTF_8.decode(bytes);
        let file = Self::new(name, &text);
        if malformed && encoding == UTF_8 {
            let offset = file.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(file.error_at(offset, "this is not UTF-8 text; save the file again as UTF-8"));
        }
        Ok(file)
    }

    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { name: name.to_owned(), text, line_ends }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text).map_err(|error| {
            // Report the earliest error in the file: `toml` may list an unclosed quote after its effects.
            let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
            let error =
                DeTable::parse_recoverable(&self.text).1.into_iter().min_by_key(start).unwrap_or(error);
            let mut diagnostic = self.error_at(start(&error), error.message().trim());
            let line = self.text.lines().nth(diagnostic.line - 1).unwrap_or_default();
            diagnostic.message += paste_hint(line);
            diagnostic
        })
    }

    /// A diagnostic for the line that contains the byte at `offset`.
    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        let line = 1 + self.line_ends.partition_point(|&at| at < offset);
        Diagnostic { file: self.name.clone(), line, message: message.into() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}

/// A hint to append to a parse error if `line` has stray characters from being pasted from a web page.
fn paste_hint(line: &str) -> &'static str {
    match line {
        _ if line.starts_with("```") => "; take out this Markdown fence",
        _ if line.contains('\u{a0}') => "; the line has a no-break space in it",
        _ if line.contains(['“', '”']) => "; the line has curly quotes in it",
        _ => "",
    }
}

/// The message for an unknown name, with a suggestion if one of the `known` names is close.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("there is no {what} `{name:.100}`{}", did_you_mean(name, known))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        name: String,
        patience: u32,
    }

    fn read(bytes: &[u8]) -> Result<Sample, String> {
        TomlFile::decode("a.toml", bytes).and_then(|file| file.parse()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "\u{feff}name = \"Zoë\"  \r\n\tpatience = 3\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big, text.replace('\n', "").as_bytes()] {
            assert_eq!(read(bytes), Ok(Sample { name: "Zoë".into(), patience: 3 }));
        }
    }

    #[test]
    fn a_diagnostic_names_its_line_and_its_cause() {
        let error = |bytes| read(bytes).unwrap_err();
        assert_eq!(
            error(b"name = 'a'\npatiense = 3"),
            "a.toml, line 2: unknown field `patiense`, expected `name` or `patience`"
        );
        assert!(error(b"patience = '3'").ends_with("invalid type: string \"3\", expected u32"));
        assert!(error("name\u{a0}= 'a'".as_bytes()).ends_with("the line has a no-break space in it"));
        assert!(error(b"```toml\nname = 'a'").ends_with("; take out this Markdown fence"));
        assert!(error(br#""\u001b[2J" = 1"#).starts_with("a.toml, line 1: unknown field `[2J`"));
        assert_eq!(
            error(b"patience = 3\nname = 'Zo\xeb'"),
            "a.toml, line 2: this is not UTF-8 text; save the file again as UTF-8"
        );
    }
}
