//! Reads the TOML files that people write, however an editor saved them, and says where they are wrong.

mod wording;

use std::fmt;

use serde::de::DeserializeOwned;
use toml::de::DeTable;
use wording::explain;
pub(crate) use wording::unknown;

/// Something wrong in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = format!("{}, line {}: {}", self.file, self.line, self.message);
        f.write_str(&protocol::text::printable(&sentence))
    }
}

/// The text of a file, with no byte-order mark and with plain line ends.
#[derive(Clone, Debug)]
pub struct TomlFile {
    name: String,
    text: String,
    /// The offset of each line break, so that a line is found without reading the text again.
    breaks: Vec<usize>,
}

impl TomlFile {
    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
        };
        let text = match bytes {
            [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
            _ => String::from_utf8(bytes.to_vec()).map_err(|error| Diagnostic {
                file: name.to_owned(),
                line: 1 + bytes[..error.utf8_error().valid_up_to()]
                    .iter()
                    .filter(|&&byte| byte == b'\n')
                    .count(),
                message: "this is not UTF-8 text; save the file again as UTF-8".to_owned(),
            })?,
        };
        Ok(Self::new(name, &text))
    }

    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { name: name.to_owned(), text, breaks }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text).map_err(|error| {
            // An open quote is reported after the confusion that it causes on later lines.
            let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
            let error =
                DeTable::parse_recoverable(&self.text).1.into_iter().min_by_key(start).unwrap_or(error);
            let mut mistake = self.error_at(start(&error), explain(error.message()));
            let spanned = error.span().and_then(|span| self.text.get(span)).unwrap_or_default();
            // What a paste from a web page leaves behind is hard to see, and is then the likelier cause.
            match self.text.lines().nth(mistake.line - 1).unwrap_or_default() {
                line if line.starts_with("```") => mistake.message = "take out this Markdown fence".into(),
                line if line.contains('\u{a0}') => mistake.message += "; the line has a no-break space in it",
                line if line.contains(['“', '”']) => {
                    mistake.message += "; the line has curly quotes in it"
                }
                line if line.starts_with('[') && error.message() == "duplicate key" => {
                    mistake.message += "; only a heading in [[double brackets]] can come twice"
                }
                // A table with no heading of its own is one that a longer heading has brought about.
                line if line.starts_with('[')
                    && !spanned.starts_with('[')
                    && error.message().starts_with("missing field") =>
                {
                    mistake.message +=
                        &format!(" from `{spanned}`; is this heading spelt like the one above it?")
                }
                _ => {}
            }
            mistake
        })
    }

    /// A mistake on the line that holds this byte.
    pub fn error_at(&self, offset: usize, problem: impl Into<String>) -> Diagnostic {
        let line = 1 + self.breaks.partition_point(|&at| at < offset);
        Diagnostic { file: self.name.clone(), line, message: problem.into() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }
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
        TomlFile::decode("a.toml", bytes).and_then(|file| file.parse()).map_err(|mistake| mistake.to_string())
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
    fn a_mistake_names_its_line_and_its_remedy() {
        let error = |bytes| read(bytes).unwrap_err();
        assert_eq!(
            error(b"name = 'a'\npatiense = 3"),
            "a.toml, line 2: there is no key `patiense`; the nearest is `patience`"
        );
        assert!(
            error(b"patience = '3'")
                .ends_with("expected a whole number in range, but found the string \"3\"")
        );
        assert!(error("name\u{a0}= 'a'".as_bytes()).ends_with("the line has a no-break space in it"));
        assert!(error(b"```toml\nname = 'a'").ends_with("line 1: take out this Markdown fence"));
        assert_eq!(
            error(b"patience = 3\nname = 'Zo\xeb'"),
            "a.toml, line 2: this is not UTF-8 text; save the file again as UTF-8"
        );
    }
}
