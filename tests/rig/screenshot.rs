use std::fmt::Write;

use vt100::{Cell, Color, Screen};

const CELL: (u16, u16) = (9, 18);
const GAP: u16 = 10;

/// Draws the screens side by side.
pub(crate) fn to_svg(screens: &[&Screen]) -> String {
    let (mut body, mut left, mut height) = (String::new(), 0, 0);
    for screen in screens {
        let (rows, columns) = screen.size();
        writeln!(body, r#"<g transform="translate({left})">"#).unwrap();
        for row in 0..rows {
            let cells: Vec<&Cell> = (0..columns).filter_map(|column| screen.cell(row, column)).collect();
            draw_row(&mut body, &cells, row * CELL.1);
        }
        body += "</g>\n";
        (left, height) = (left + columns * CELL.0 + GAP, height.max(rows * CELL.1));
    }
    let font = r#"font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15""#;
    let size = format!(r#"width="{0}" height="{height}" viewBox="0 0 {0} {height}""#, left - GAP);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} {font} shape-rendering=\"crispEdges\">\n{body}</svg>\n"
    )
}

fn draw_row(svg: &mut String, cells: &[&Cell], y: u16) {
    let mut x = 0;
    for run in cells.chunk_by(|a, b| a.bgcolor() == b.bgcolor()) {
        let (width, fill) = (run.len() as u16 * CELL.0, hex(run[0].bgcolor()));
        write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{}" fill="{fill}"/>"#, CELL.1).unwrap();
        x += width;
    }
    // Each glyph gets its own x offset, so that the grid holds in any font.
    let glyphs: Vec<(u16, &&Cell)> =
        (0..).zip(cells).filter(|(_, cell)| !cell.contents().trim().is_empty()).collect();
    for run in
        glyphs.chunk_by(|(x, a), (next, b)| (x + 1, a.fgcolor(), a.bold()) == (*next, b.fgcolor(), b.bold()))
    {
        let offsets: Vec<String> = run.iter().map(|(column, _)| (column * CELL.0).to_string()).collect();
        let text: String = run.iter().map(|(_, cell)| cell.contents()).collect();
        let (text, first) = (text.replace('&', "&amp;").replace('<', "&lt;"), run[0].1);
        let (fill, weight) = (hex(first.fgcolor()), if first.bold() { r#" font-weight="bold""# } else { "" });
        write!(svg, r#"<text x="{}" y="{}" fill="{fill}"{weight}>{text}</text>"#, offsets.join(" "), y + 14)
            .unwrap();
    }
    svg.push('\n');
}

fn hex(color: Color) -> String {
    let Color::Rgb(red, green, blue) = color else { return "#000".into() };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
