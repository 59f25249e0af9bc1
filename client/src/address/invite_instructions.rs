use std::net::IpAddr;

use super::{invite_link, ssh_user};
use crate::address::Endpoint;

const SSH_PORT: u16 = 22;
const LOCAL_DOMAIN_SUFFIXES: [&str; 4] = [".local", ".lan", ".internal", ".home.arpa"];

pub(crate) struct Invitation {
    pub link: String,
    pub join_command: String,
    pub ssh_command: Option<String>,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub(crate) struct SshListener {
    pub port: u16,
    /// The one IP address that ssh listens on. `None` if ssh is reachable at the invite link's host.
    pub only_at: Option<IpAddr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Machine,
    Network,
    Anyone,
}

impl Invitation {
    pub(crate) fn new(
        endpoint: &Endpoint,
        ssh: Option<SshListener>,
        game: &str,
        invite: Option<&str>,
    ) -> Self {
        let link = invite_link(endpoint, game, invite);
        let ssh_command = ssh.map(|SshListener { port, only_at }| {
            let port = if port == SSH_PORT { String::new() } else { format!("-p {port} ") };
            let host = only_at.map_or_else(|| endpoint.bare_host(), |ip| ip.to_string());
            format!("ssh {port}{}@{host}", ssh_user(game, invite))
        });
        let quoted = if link.contains('[') { format!("\"{link}\"") } else { link.clone() };
        Self {
            link,
            join_command: format!("torchbound join {quoted}"),
            ssh_command,
            reach: Reach::of(endpoint),
        }
    }
}

impl Reach {
    /// Guesses who can reach `endpoint`, from its host name or IP address. Firewalls are not considered.
    fn of(endpoint: &Endpoint) -> Self {
        let name = endpoint.bare_host();
        match endpoint.ip() {
            _ if endpoint.is_loopback() || name.ends_with(".localhost") => Self::Machine,
            Some(address) if transport::tls::is_private_address(address) => Self::Network,
            None if !name.contains('.') || LOCAL_DOMAIN_SUFFIXES.iter().any(|end| name.ends_with(end)) => {
                Self::Network
            }
            _ => Self::Anyone,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Address;

    fn invitation(address: &str, ssh: Option<SshListener>) -> Invitation {
        Invitation::new(&address.parse::<Address>().unwrap().endpoint, ssh, "crypt", None)
    }

    #[test]
    fn the_address_says_who_can_reach_it() {
        for (hosts, reach) in [
            (&["localhost", "127.0.0.1", "[::1]"][..], Reach::Machine),
            (&["192.168.1.20", "100.100.1.1", "[fd00::1]", "attic", "attic.local"], Reach::Network),
            (&["example.org", "203.0.113.9", "[2001:db8::1]"], Reach::Anyone),
        ] {
            for host in hosts {
                assert_eq!(invitation(host, None).reach, reach, "{host}");
            }
        }
    }

    #[test]
    fn the_ssh_command_has_the_links_host_and_no_needless_port() {
        let command = |url, port: Option<u16>| {
            let listener = port.map(|port| SshListener { port, only_at: None });
            invitation(url, listener).ssh_command
        };
        assert_eq!(command("wss://example.org/games/ws", Some(22)).unwrap(), "ssh crypt@example.org");
        assert_eq!(command("ws://[::1]:4747/ws", Some(2222)).unwrap(), "ssh -p 2222 crypt@::1");
        assert_eq!(command("ws://example.org/ws", None), None);
    }
}
