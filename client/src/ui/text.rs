//! Wraps and fits text. Control characters are removed, since the text may come from the network.

use std::ops::Range;

use protocol::text::printable;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{FAINT, FLAME, RULE};

pub(crate) type ColoredText = Vec<(String, Color)>;

pub(crate) fn hints<'a>(pairs: impl IntoIterator<Item = (impl ToString, &'a str)>) -> Line<'a> {
    let spans = pairs
        .into_iter()
        .flat_map(|(key, action)| [key.to_string().fg(FLAME), format!(" {action}  ").fg(FAINT)]);
    spans.collect()
}

pub(crate) fn wrap(text: &str, width: u16) -> Vec<String> {
    let options =
        textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

pub(crate) fn paragraphs(prose: &[(String, Color)], width: u16) -> Vec<Line<'static>> {
    let lines = |(text, color): &(String, Color)| {
        let color = *color;
        wrap(text, width).into_iter().map(move |line| Line::from(line).fg(color))
    };
    prose.iter().flat_map(lines).collect()
}

/// Runs the sentences together as one paragraph, each in its own colour.
pub(crate) fn flow(sentences: &[(String, Color)], width: u16) -> Vec<Line<'static>> {
    let (mut text, mut colors) = (String::new(), Vec::new());
    for (sentence, color) in sentences {
        let start = text.len();
        text += &(printable(sentence) + " ");
        colors.push((start..text.len(), *color));
    }
    let mut end = 0;
    let line = |line: String| {
        let start = end + text[end..].find(&line).unwrap_or(0);
        end = start + line.len();
        let span = |(range, color): &(Range<usize>, Color)| {
            let part =
                text.get(range.start.max(start)..range.end.min(end)).filter(|part| !part.is_empty())?;
            Some(part.to_owned().fg(*color))
        };
        colors.iter().filter_map(span).collect()
    };
    wrap(&text, width).into_iter().map(line).collect()
}

/// A title and a note, with a rule between them.
pub(crate) fn heading(title: &str, note: Span<'static>, width: u16) -> Line<'static> {
    let gap = if note.width() > 0 { " " } else { "" };
    let rule = "─".repeat(usize::from(width).saturating_sub(title.width() + 1 + gap.len() + note.width()));
    Line::from(vec![title.to_owned().fg(FAINT), format!(" {rule}{gap}").fg(RULE), note])
}

/// Cuts text to at most this many columns.
pub(crate) fn clip(text: &str, columns: usize) -> String {
    fit(text, columns).trim_end().to_owned()
}

/// Cuts or pads text to exactly this many columns.
pub(crate) fn fit(text: &str, columns: usize) -> String {
    let mut fitted = printable(text);
    if fitted.width() > columns {
        let boundaries: Vec<usize> = fitted.char_indices().map(|(at, _)| at).collect();
        let fitting = boundaries.partition_point(|&at| fitted[..at].width() < columns);
        fitted = boundaries[..fitting].last().map_or_else(String::new, |&at| format!("{}…", &fitted[..at]));
    }
    let padding = " ".repeat(columns.saturating_sub(fitted.width()));
    fitted + &padding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_any_length_is_fitted_to_exactly_its_columns() {
        let endless = "a".repeat(500_000);
        for (text, columns, fitted) in
            [("Ada", 4, "Ada "), ("Ada", 1, "…"), ("Ada", 0, ""), ("李小龍", 4, "李… "), (&endless, 3, "aa…")]
        {
            assert_eq!(fit(text, columns), fitted);
        }
    }
}
