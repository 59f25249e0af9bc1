//! Finds the URLs in a tunnel's output that may be its own.

use client::Address;

const SCHEME: &str = "https://";
const MAX_CANDIDATES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum UrlKind {
    /// Only URLs with no path, as a preset's are. So no test request goes to the pages in its banner.
    BareHost,
    AnyPath,
}

/// The latest URLs, oldest first, each without a trailing slash.
#[derive(Default)]
pub(super) struct Candidates(Vec<String>);

impl Candidates {
    pub(super) fn urls(&self) -> &[String] {
        &self.0
    }

    /// Returns whether the line had a new URL.
    pub(super) fn add_from(&mut self, line: &str, kind: UrlKind) -> bool {
        let mut has_new = false;
        for url in urls_in(line).filter(|url| kind == UrlKind::AnyPath || !url[SCHEME.len()..].contains('/'))
        {
            if !self.0.contains(&url) {
                self.0.push(url);
                has_new = true;
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_CANDIDATES));
        has_new
    }
}

fn urls_in(line: &str) -> impl Iterator<Item = String> {
    line.match_indices(SCHEME).filter_map(|(start, _)| {
        let url =
            line[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"-._~:/%".contains(c)).next()?;
        let address = url.parse::<Address>().ok().filter(|address| address.game.is_none())?;
        Some(address.endpoint.front_page())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "\
        INF Subject to the terms (https://terms.example/website-terms/), see [https://social.example/us].\n\
        INF |  https://four-word-name.tunnel.example          |\n\
        a1.tunnel.example tunneled with tls termination, https://A1.tunnel.example\r\n\
        \x1b[32mhttps://b2.tunnel.example:8443/\x1b[0m http://plain.example https:// \n\
        {\"url\":\"https://a1.tunnel.example\"}";

    fn candidates(output: &str, kind: UrlKind) -> Vec<String> {
        let mut candidates = Candidates::default();
        output.lines().for_each(|line| _ = candidates.add_from(line, kind));
        candidates.0
    }

    #[test]
    fn a_url_is_found_in_a_box_in_colour_and_in_json() {
        let own = ["four-word-name.tunnel.example", "a1.tunnel.example", "b2.tunnel.example:8443"];
        assert_eq!(candidates(OUTPUT, UrlKind::BareHost), own.map(|host| format!("https://{host}")));
        let others = ["https://terms.example/website-terms", "https://social.example/us"];
        assert_eq!(candidates(OUTPUT, UrlKind::AnyPath)[..2], others);
    }

    #[test]
    fn a_flood_of_urls_leaves_only_the_latest() {
        let flood: String = (0..100).map(|n| format!("https://n{n}.example ")).collect();
        let urls = candidates(&flood, UrlKind::AnyPath);
        assert_eq!((urls.len(), &*urls[MAX_CANDIDATES - 1]), (MAX_CANDIDATES, "https://n99.example"));
    }
}
