//! Where a server is, in any of the ways that people write it.

use std::net::Ipv6Addr;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use protocol::DEFAULT_PORT;
use url::Url;

pub(crate) const LONGEST_ADDRESS: usize = 1024;
/// Leaves a link with nothing in it that a shell would touch.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// A server's socket, and the game too if it came from an invite link: `http://HOST/join/GAME/CODE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub url: String,
    pub game: Option<String>,
    pub invite: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not an address ({cause}). Write host, host:port, or the link that you were sent.")]
pub struct AddressError {
    text: String,
    cause: String,
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let error = |cause: String| AddressError { text: text.to_owned(), cause };
        // People paste the whole command that they were sent.
        let text = text.trim().trim_start_matches("torchbound join ").trim().trim_matches('"');
        let (scheme, rest) =
            text.split_once("://").map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
        let secure = match scheme.map(str::to_ascii_lowercase).as_deref() {
            None | Some("ws" | "http") => false,
            Some("wss" | "https") => true,
            Some(other) => return Err(error(format!("{other:?} is not ws, wss, http or https"))),
        };
        let rest = rest.parse::<Ipv6Addr>().map_or(rest.to_owned(), |bare| format!("[{bare}]"));
        let mut url = Url::parse(&format!("{}://{rest}", if secure { "wss" } else { "ws" }))
            .map_err(|cause| error(cause.to_string()))?;
        let names_a_port = rest
            .split('/')
            .next()
            .and_then(|host| host.rsplit(']').next())
            .is_some_and(|end| end.contains(':'));
        if scheme.is_none() && !names_a_port {
            url.set_port(Some(DEFAULT_PORT)).ok();
        }

        let path = url.path().trim_end_matches('/').to_owned();
        let (prefix, invitation) = path.split_once("/join/").unwrap_or((path.trim_end_matches("/ws"), ""));
        let mut parts = invitation.split('/').filter(|part| !part.is_empty());
        let mut next = || parts.next().map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
        url.set_path(&format!("{prefix}/ws"));
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self { url: url.into(), game: next(), invite: next() })
    }
}

impl Address {
    /// Reads `GAME` or `GAME+CODE`, as [`ssh_user`] writes them, on the same server.
    pub fn with_ssh_user(self, user: &str) -> Self {
        let read = |part: &str| {
            let escaped = part.replace('%', "%25").replace('=', "%");
            percent_decode_str(&escaped).decode_utf8_lossy().into_owned()
        };
        let (game, invite) = user.split_once('+').map_or((user, None), |(game, code)| (game, Some(code)));
        Self { game: Some(read(game)), invite: invite.map(read), ..self }
    }

    /// The server's front page, with no slash at the end.
    pub fn front_page(&self) -> String {
        front_page(&self.url)
    }
}

pub(crate) fn front_page(url: &str) -> String {
    url.strip_suffix("/ws").unwrap_or(url).replacen("ws", "http", 1)
}

/// OpenSSH gives `%` a meaning of its own, and takes a leading `-` for a flag.
pub(crate) fn ssh_user(game: &str, invite: Option<&str>) -> String {
    let parts = [game].into_iter().chain(invite).map(|part| utf8_percent_encode(part, ESCAPED).to_string());
    let user = parts.collect::<Vec<_>>().join("+").replace('%', "=");
    user.strip_prefix('-').map_or(user.clone(), |rest| format!("=2D{rest}"))
}

/// The link that brings a friend into a game on the server whose socket is at `url`.
pub(crate) fn invite_link(url: &str, game: &str, invite: Option<&str>) -> String {
    let parts =
        [game].into_iter().chain(invite).map(|part| format!("/{}", utf8_percent_encode(part, ESCAPED)));
    format!("{}/join{}", front_page(url), parts.collect::<String>())
}

/// The host and port of a socket's URL, for people to read.
pub(crate) fn host_of(url: &str) -> &str {
    url.split('/').nth(2).unwrap_or(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_can_be_written_in_any_usual_way() {
        for (text, url) in [
            ("Example.org", "ws://example.org:4747/ws"),
            (" example.org:80 ", "ws://example.org/ws"),
            ("127.0.0.1:9", "ws://127.0.0.1:9/ws"),
            ("[::1]:9", "ws://[::1]:9/ws"),
            ("[::1]", "ws://[::1]:4747/ws"),
            ("::1", "ws://[::1]:4747/ws"),
            ("ws://127.0.0.1:9/ws", "ws://127.0.0.1:9/ws"),
            ("HTTPS://example.org/games/", "wss://example.org/games/ws"),
            ("https://example.org/?utm_source=chat#top", "wss://example.org/ws"),
            ("torchbound join http://example.org:9", "ws://example.org:9/ws"),
            ("torchbound join \"http://[::1]:9\"", "ws://[::1]:9/ws"),
        ] {
            assert_eq!(text.parse(), Ok(Address { url: url.into(), game: None, invite: None }), "{text}");
        }
    }

    #[test]
    fn an_invite_link_names_the_game_and_is_safe_to_type_in_a_shell() {
        let link = invite_link("wss://example.org/games/ws", "Zoë's $crypt/2", Some("a1"));
        assert_eq!(link, "https://example.org/games/join/Zo%C3%AB%27s%20%24crypt%2F2/a1");
        let (game, invite) = (Some("Zoë's $crypt/2".into()), Some("a1".into()));
        assert_eq!(link.parse(), Ok(Address { url: "wss://example.org/games/ws".into(), game, invite }));
    }

    #[test]
    fn an_ssh_user_names_the_game_and_its_invite_code() {
        let server: Address = "example.org".parse().unwrap();
        for (game, invite, user) in
            [("crypt", None, "crypt"), ("-Zoë's 100%+=", Some("a1"), "=2DZo=C3=AB=27s=20100=25=2B=3D+a1")]
        {
            assert_eq!(ssh_user(game, invite), user);
            let read = server.clone().with_ssh_user(user);
            assert_eq!((read.game.as_deref(), read.invite.as_deref()), (Some(game), invite));
        }
    }

    #[test]
    fn a_mistyped_address_says_what_is_wrong() {
        for (text, cause) in [
            ("host:47x7", "invalid port"),
            ("", "empty host"),
            ("ftp://host", "is not ws"),
            ("a b", "invalid"),
        ] {
            assert!(text.parse::<Address>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
