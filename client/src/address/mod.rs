//! Parses and formats server addresses, invite links and personal links.

mod endpoint;
pub(crate) mod invite_instructions;
mod local_or_remote;

use std::net::Ipv6Addr;
use std::str::FromStr;

pub use endpoint::Endpoint;
use endpoint::HTTP_PORT;
pub(crate) use endpoint::{HTTPS_PORT, KEY_PREFIX, Security};
pub use local_or_remote::ServerLocation;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use protocol::DEFAULT_PORT;
use transport::tls::ServerKey;
use url::Url;

pub(crate) const MAX_ADDRESS_LEN: usize = 1024;
/// The characters to percent-encode in a link: all that a shell might interpret.
const TO_ESCAPE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// Punctuation that is trimmed from both ends of a pasted link. No generated link ends in it.
const PUNCTUATION: &[char] = &['.', ',', ';', '!', '?', '(', ')', '<', '>', '"', '\''];
const PERSONAL_LINK_PATH: &str = "/secret";
const REPLAY_PATH: &str = "/replay/";
const PERSONAL_CODE_PREFIX: &str = "secret-";
/// This many letters and digits after the prefix are taken for a code, so that a mistyped one does not become a name.
const MIN_PERSONAL_CODE_CHARS: usize = 15;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub endpoint: Endpoint,
    /// The GAME part of an invite link, `http://HOST/join/GAME/CODE#k=KEY`.
    pub game: Option<String>,
    pub invite: Option<String>,
    /// The CODE part of a personal link, `http://HOST/secret#CODE.KEY`. Proxies never see what follows `#`.
    pub personal_code: Option<String>,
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
        // The fragment may hold a personal link's secret code, so the error leaves it out.
        let shown = || text.split('#').next().unwrap_or_default().to_owned();
        parse(text).map_err(|cause| AddressError { text: shown(), cause })
    }
}

fn parse(text: &str) -> Result<Address, String> {
    // Players often paste the whole `torchbound join` command from an invitation.
    let text = text.trim().trim_start_matches("torchbound join ").trim().trim_matches(PUNCTUATION);
    // A link with a fragment was pasted, so a space or a border in it comes from a window that wrapped it.
    let text =
        if text.contains('#') { &text.replace(|c: char| c.is_whitespace() || c == '│', "") } else { text };
    let (text, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
    let text = text.split('?').next().unwrap_or_default();
    // The path is split by hand, since a URL parser would drop a game named "." or "..".
    let (server, invitation) =
        text.split_once("/join/").map_or((text, None), |(server, rest)| (server, Some(rest)));
    let mut parts = invitation.unwrap_or_default().split('/').filter(|part| !part.is_empty());
    let mut next = || parts.next().map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
    let (game, invite) = (next(), next());
    if invitation.is_some() && game.is_none() {
        return Err("the link names no game".into());
    }

    let mut endpoint = parse_server(server)?;
    let (personal_code, key) =
        match endpoint.prefix.strip_suffix(PERSONAL_LINK_PATH).zip(fragment.strip_prefix('#')) {
            Some((prefix, secrets)) if game.is_none() => {
                endpoint.prefix = prefix.to_owned();
                let (code, key) =
                    secrets.split_once('.').map_or((secrets, None), |(code, key)| (code, Some(key)));
                (Some(code.to_ascii_lowercase()), key)
            }
            _ => (None, fragment.strip_prefix(KEY_PREFIX)),
        };
    if let Some(key) = key {
        endpoint = endpoint.with_key(key.parse::<ServerKey>().map_err(|reason| reason.to_string())?);
    }
    Ok(Address { endpoint, game, invite, personal_code })
}

fn parse_server(text: &str) -> Result<Endpoint, String> {
    let (scheme, rest) = text.split_once("://").map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
    let (explicit, default_port) = match scheme.map(str::to_ascii_lowercase).as_deref() {
        None => (None, DEFAULT_PORT),
        Some("ws" | "http") => (Some(Security::Plain), HTTP_PORT),
        Some("wss" | "https") => (Some(Security::Tls), HTTPS_PORT),
        Some(other) => return Err(format!("{other:?} is not ws, wss, http or https")),
    };
    let rest = rest.parse::<Ipv6Addr>().map_or(rest.to_owned(), |bare| format!("[{bare}]"));
    // `Url` hides a scheme's default port, so parse under both schemes to detect an explicit 80 or 443.
    let [plain, secure] = ["ws", "wss"].map(|scheme| Url::parse(&format!("{scheme}://{rest}")));
    let url = plain.map_err(|cause| cause.to_string())?;
    let endpoint = Endpoint {
        host: url.host().ok_or("it has no host")?.to_owned(),
        port: url.port().or(secure.ok().and_then(|url| url.port())).unwrap_or(default_port),
        prefix: url.path().trim_end_matches('/').trim_end_matches("/ws").to_owned(),
        security: Security::Tls,
    };
    let default = if endpoint.is_loopback() { Security::Opportunistic } else { Security::Tls };
    Ok(endpoint.with(explicit.unwrap_or(default)))
}

impl Address {
    /// Reads the game and invite code from an ssh user name: `GAME` or `GAME+CODE`.
    pub fn with_ssh_user(self, user: &str) -> Self {
        let decode = |part: &str| {
            let escaped = part.replace('%', "%25").replace('=', "%");
            percent_decode_str(&escaped).decode_utf8_lossy().into_owned()
        };
        let (game, invite) = user.split_once('+').map_or((user, None), |(game, code)| (game, Some(code)));
        Self { game: Some(decode(game)), invite: invite.map(decode), ..self }
    }

    /// An address with no scheme means plain HTTP, as it does in a browser.
    pub fn parse_for_browser(text: &str) -> Result<Self, AddressError> {
        let mut address: Self = text.parse()?;
        if !text.contains("://") {
            address.endpoint = address.endpoint.with(Security::Plain);
        }
        Ok(address)
    }
}

/// Builds the ssh user name `GAME` or `GAME+CODE`. The escape character is `=`, because OpenSSH expands `%`.
/// A leading `-` is escaped too, or ssh would read the name as a flag.
pub(crate) fn ssh_user(game: &str, invite: Option<&str>) -> String {
    let parts = [game].into_iter().chain(invite).map(|part| utf8_percent_encode(part, TO_ESCAPE).to_string());
    let user = parts.collect::<Vec<_>>().join("+").replace('%', "=");
    user.strip_prefix('-').map_or(user.clone(), |rest| format!("=2D{rest}"))
}

pub(crate) fn invite_link(endpoint: &Endpoint, game: &str, invite: Option<&str>) -> String {
    // Browsers drop "." and ".." from paths, so pad a game with either name. The server trims the space.
    let game = if matches!(game, "." | "..") { format!(" {game}") } else { game.to_owned() };
    let parts =
        [&*game].into_iter().chain(invite).map(|part| format!("/{}", utf8_percent_encode(part, TO_ESCAPE)));
    format!("{}/join{}{}", endpoint.front_page(), parts.collect::<String>(), endpoint.key_fragment())
}

pub(crate) fn replay_link(endpoint: &Endpoint, run: &str) -> String {
    format!("{}{REPLAY_PATH}{}", endpoint.front_page(), utf8_percent_encode(run, TO_ESCAPE))
}

/// Splits a link to a replay into the server's address and the run's id.
pub fn split_replay_link(link: &str) -> Option<(&str, &str)> {
    link.trim_end_matches('/').rsplit_once(REPLAY_PATH).filter(|(server, run)| {
        !server.contains("/join/") && !server.ends_with("/join") && !run.is_empty() && !run.contains('/')
    })
}

/// A personal link without an address. It is used behind a tunnel, whose address may pass to a stranger.
pub fn format_personal_code(code: &str) -> String {
    format!("{PERSONAL_CODE_PREFIX}{code}")
}

/// The secret in a personal code or link that a player has pasted, even next to what the field already held.
pub(crate) fn parse_personal_code(text: &str) -> Option<String> {
    let link = text.find("http").map_or(text, |start| &text[start..]);
    let address = [text, link].into_iter().find_map(|text| {
        text.parse::<Address>().ok().filter(|it| it.personal_code.is_some() || it.game.is_some())
    });
    if let Some(address) = address {
        return address.personal_code;
    }
    let text = text.to_ascii_lowercase();
    let (_, rest) = text.rsplit_once(PERSONAL_CODE_PREFIX)?;
    let code = rest.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    (code.len() >= MIN_PERSONAL_CODE_CHARS).then(|| code.into())
}

pub(crate) fn personal_link(endpoint: &Endpoint, code: &str) -> String {
    let key = endpoint.key().map(|key| format!(".{key}")).unwrap_or_default();
    format!("{}{PERSONAL_LINK_PATH}#{}{key}", endpoint.front_page(), utf8_percent_encode(code, TO_ESCAPE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_personal_code_is_found_beside_other_text_but_not_in_a_games_name() {
        let code = "abcdefghij0123456789";
        let link = format!("https://example.org/secret#{code}");
        for text in [format!("Annsecret-{code}"), format!("Secret-{code}, Ann"), format!("Ann{link}"), link] {
            assert_eq!(parse_personal_code(&text).as_deref(), Some(code), "{text}");
        }
        for text in ["secret-agent", "Ann", &format!("https://example.org/join/secret-{code}")] {
            assert_eq!(parse_personal_code(text), None, "{text}");
        }
    }

    fn address(text: &str) -> Address {
        text.parse().unwrap()
    }

    fn key() -> ServerKey {
        transport::tls::SelfSignedCertificate::from_seed([1; 32]).key
    }

    #[test]
    fn an_address_can_be_written_in_any_usual_way() {
        for (text, url) in [
            ("Example.org", "wss://example.org:4747/ws"),
            (" example.org:80 ", "wss://example.org:80/ws"),
            ("example.org:443", "wss://example.org/ws"),
            ("192.168.1.20", "wss://192.168.1.20:4747/ws"),
            ("localhost", "ws://localhost:4747/ws"),
            ("127.0.0.1:9", "ws://127.0.0.1:9/ws"),
            ("[::1]:9", "ws://[::1]:9/ws"),
            ("[::1]", "ws://[::1]:4747/ws"),
            ("::1", "ws://[::1]:4747/ws"),
            ("ws://example.org:9/ws", "ws://example.org:9/ws"),
            ("HTTPS://example.org/games/", "wss://example.org/games/ws"),
            ("https://example.org/?utm_source=chat#top", "wss://example.org/ws"),
            ("torchbound join http://example.org:9", "ws://example.org:9/ws"),
            ("torchbound join \"http://[::1]:9\"", "ws://[::1]:9/ws"),
            (&format!("http://example.org#k={}", key()), "wss://example.org:80/ws"),
        ] {
            let Address { endpoint, game, invite, personal_code } = address(text);
            assert_eq!(
                (&*endpoint.socket_url("ws"), game.or(invite).or(personal_code)),
                (url, None),
                "{text}"
            );
        }
    }

    #[test]
    fn an_invite_link_names_the_game_and_is_safe_to_type_in_a_shell() {
        let endpoint = address("wss://example.org/games/ws").endpoint;
        let link = invite_link(&endpoint, "Zoë's $crypt/2", Some("a1"));
        assert_eq!(link, "https://example.org/games/join/Zo%C3%AB%27s%20%24crypt%2F2/a1");
        let (game, invite) = (Some("Zoë's $crypt/2".into()), Some("a1".into()));
        assert_eq!(link.parse(), Ok(Address { endpoint, game, invite, personal_code: None }));
    }

    #[test]
    fn a_link_reads_the_same_inside_a_sentence() {
        let endpoint = address("192.168.1.20").endpoint;
        let (plain, pinned) = (endpoint.clone().with(Security::Plain), endpoint.with_key(key()));
        for game in ["crypt", "Mr. T.", ".", ".."] {
            for (endpoint, invite) in [(&plain, None), (&plain, Some("a1")), (&pinned, None)] {
                let link = invite_link(endpoint, game, invite);
                for text in [link.clone(), format!("{link}."), format!("({link}),"), format!("<{link}>")] {
                    let decoded = address(&text);
                    let found = (
                        &decoded.endpoint,
                        decoded.game.as_deref().map(str::trim),
                        decoded.invite.as_deref(),
                    );
                    assert_eq!(found, (endpoint, Some(game), invite), "{text}");
                }
            }
        }
        assert_eq!(address("http://example.org/join/%2E%2E").game.unwrap(), "..");
    }

    #[test]
    fn a_link_reads_the_same_wherever_a_window_has_wrapped_it() {
        let link = format!("https://a1.tunnel.example/join/crypt/c0de#k={}", key());
        for (start, rest) in (1..link.len()).map(|at| link.split_at(at)) {
            assert_eq!(address(&format!("{start} │\n│ {rest}")), address(&link), "{start}");
        }
    }

    #[test]
    fn a_personal_link_names_no_game() {
        for endpoint in [address("https://example.org/games").endpoint, address("a").endpoint.with_key(key())]
        {
            let decoded = address(&format!("{}.", personal_link(&endpoint, "c0de")));
            assert_eq!(
                decoded,
                Address { endpoint, game: None, invite: None, personal_code: Some("c0de".into()) }
            );
        }
    }

    #[test]
    fn an_ssh_user_names_the_game_and_its_invite_code() {
        let server: Address = "example.org".parse().unwrap();
        for (game, invite, user) in
            [("crypt", None, "crypt"), ("-Zoë's 100%+=", Some("a1"), "=2DZo=C3=AB=27s=20100=25=2B=3D+a1")]
        {
            assert_eq!(ssh_user(game, invite), user);
            let decoded = server.clone().with_ssh_user(user);
            assert_eq!((decoded.game.as_deref(), decoded.invite.as_deref()), (Some(game), invite));
        }
    }

    #[test]
    fn a_mistyped_address_says_what_is_wrong() {
        for (text, cause) in [
            ("host:47x7", "invalid port"),
            ("", "empty host"),
            ("ftp://host", "is not ws"),
            ("a b", "invalid"),
            ("http://host/join/", "names no game"),
            ("http://host/join/crypt#k=abc", "cut short"),
        ] {
            assert!(text.parse::<Address>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
