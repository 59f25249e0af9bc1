use std::net::IpAddr;

use super::ssh_user;
use crate::address::Endpoint;

const SSH_PORT: u16 = 22;
const LOCAL_DOMAIN_SUFFIXES: [&str; 4] = [".local", ".lan", ".internal", ".home.arpa"];

pub(crate) struct InviteLink {
    pub url: String,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub(crate) struct SshListener {
    pub port: u16,
    /// The one IP address that ssh listens on. `None` if ssh is reachable at the invite link's host.
    pub only_at: Option<IpAddr>,
}

/// What is known about who can use a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Machine,
    Network,
    /// A public address that nothing has tried.
    Untested,
    /// The public address at which this client has reached the server.
    InUse,
    Testing,
    /// A request from the host's machine has come back through it. It may never have left the host's network.
    CameBack,
    /// A request has gone out to the internet, and come back through the tunnel.
    Internet,
    Failed(String),
}

impl InviteLink {
    pub(crate) fn join_command(&self) -> String {
        let quote = if self.url.contains('[') { "\"" } else { "" };
        format!("torchbound join {quote}{}{quote}", self.url)
    }
}

impl SshListener {
    pub(crate) fn command(self, endpoint: &Endpoint, game: &str, invite: Option<&str>) -> String {
        let port = if self.port == SSH_PORT { String::new() } else { format!("-p {} ", self.port) };
        let host = self.only_at.map_or_else(|| endpoint.bare_host(), |ip| ip.to_string());
        format!("ssh {port}{}@{host}", ssh_user(game, invite))
    }
}

impl Reach {
    /// `Machine` or `Network`, if the host name or IP address is a private one. `None` for a public one.
    pub(crate) fn limit_of(endpoint: &Endpoint) -> Option<Self> {
        let name = endpoint.bare_host();
        match endpoint.ip() {
            _ if endpoint.is_loopback() || name.ends_with(".localhost") => Some(Self::Machine),
            Some(address) => transport::tls::is_private_address(address).then_some(Self::Network),
            None => (!name.contains('.') || LOCAL_DOMAIN_SUFFIXES.iter().any(|end| name.ends_with(end)))
                .then_some(Self::Network),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Address;

    fn endpoint(address: &str) -> Endpoint {
        address.parse::<Address>().unwrap().endpoint
    }

    #[test]
    fn an_address_can_show_only_that_it_is_private() {
        for (hosts, reach) in [
            (&["localhost", "127.0.0.1", "[::1]"][..], Some(Reach::Machine)),
            (&["192.168.1.20", "100.100.1.1", "[fd00::1]", "attic", "attic.local"], Some(Reach::Network)),
            (&["example.org", "203.0.113.9", "[2001:db8::1]"], None),
        ] {
            for host in hosts {
                assert_eq!(Reach::limit_of(&endpoint(host)), reach, "{host}");
            }
        }
    }

    #[test]
    fn the_ssh_command_has_the_links_host_and_no_needless_port() {
        let command = |url, port| SshListener { port, only_at: None }.command(&endpoint(url), "crypt", None);
        assert_eq!(command("wss://example.org/games/ws", 22), "ssh crypt@example.org");
        assert_eq!(command("ws://[::1]:4747/ws", 2222), "ssh -p 2222 crypt@::1");
    }
}
