//! What to send a friend, and who will be able to use it.

use std::net::{IpAddr, Ipv4Addr};

use protocol::Hello;
use url::{Host, Url};

use crate::address::{invite_link, ssh_user};

const SSH_PORT: u16 = 22;
/// Endings of names that only a home network resolves.
const LOCAL_NAMES: [&str; 4] = [".local", ".lan", ".internal", ".home.arpa"];

pub(crate) struct Invitation {
    pub link: String,
    pub join_command: String,
    pub ssh_command: Option<String>,
    pub reach: Reach,
}

/// Where a server takes ssh.
#[derive(Clone, Copy)]
pub(crate) struct SshDoor {
    pub port: u16,
    /// None if it is open on the link's host.
    pub only_at: Option<IpAddr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Machine,
    Network,
    Anyone,
}

impl Invitation {
    /// To the game of this hello, on the server whose socket is at `url`.
    pub(crate) fn new(url: &str, ssh: Option<SshDoor>, Hello { game, invite, .. }: &Hello) -> Self {
        let link = invite_link(url, game, invite.as_deref());
        let host = Url::parse(url).ok().and_then(|url| Some(url.host()?.to_owned()));
        let ssh_command = ssh.zip(host.as_ref()).map(|(SshDoor { port, only_at }, host)| {
            let port = if port == SSH_PORT { String::new() } else { format!("-p {port} ") };
            let host = only_at.map_or_else(|| host.to_string().replace(['[', ']'], ""), |ip| ip.to_string());
            format!("ssh {port}{}@{host}", ssh_user(game, invite.as_deref()))
        });
        let quoted = if link.contains('[') { format!("\"{link}\"") } else { link.clone() };
        let reach = host.map_or(Reach::Machine, Reach::of);
        Self { link, join_command: format!("torchbound join {quoted}"), ssh_command, reach }
    }
}

impl Reach {
    /// As far as a name can tell: a firewall may still be in the way.
    fn of(host: Host) -> Self {
        let address = match host {
            Host::Domain(name) if name == "localhost" || name.ends_with(".localhost") => {
                return Self::Machine;
            }
            Host::Domain(name)
                if !name.contains('.') || LOCAL_NAMES.iter().any(|end| name.ends_with(end)) =>
            {
                return Self::Network;
            }
            Host::Domain(_) => return Self::Anyone,
            Host::Ipv4(v4) => IpAddr::V4(v4),
            Host::Ipv6(v6) => v6.to_canonical(),
        };
        match address {
            _ if address.is_loopback() || address.is_unspecified() => Self::Machine,
            IpAddr::V4(v4) if v4.is_private() || v4.is_link_local() || is_shared(v4) => Self::Network,
            IpAddr::V6(v6) if v6.is_unique_local() || v6.is_unicast_link_local() => Self::Network,
            _ => Self::Anyone,
        }
    }
}

/// 100.64.0.0/10, which carriers and VPNs use.
fn is_shared(address: Ipv4Addr) -> bool {
    matches!(address.octets(), [100, 64..128, ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_says_who_can_reach_it() {
        for (hosts, reach) in [
            (&["localhost", "127.0.0.1", "[::1]"][..], Reach::Machine),
            (&["192.168.1.20", "100.100.1.1", "[fd00::1]", "attic", "attic.local"], Reach::Network),
            (&["example.org", "203.0.113.9", "[2001:db8::1]"], Reach::Anyone),
        ] {
            for host in hosts {
                let invitation =
                    Invitation::new(&format!("ws://{host}/ws"), None, &Hello::new("Ada", "crypt"));
                assert_eq!(invitation.reach, reach, "{host}");
            }
        }
    }

    #[test]
    fn the_ssh_command_has_the_links_host_and_no_needless_port() {
        let command = |url, port: Option<u16>| {
            let door = port.map(|port| SshDoor { port, only_at: None });
            Invitation::new(url, door, &Hello::new("Ada", "crypt")).ssh_command
        };
        assert_eq!(command("wss://example.org/games/ws", Some(22)).unwrap(), "ssh crypt@example.org");
        assert_eq!(command("ws://[::1]:4747/ws", Some(2222)).unwrap(), "ssh -p 2222 crypt@::1");
        assert_eq!(command("ws://example.org/ws", None), None);
    }
}
