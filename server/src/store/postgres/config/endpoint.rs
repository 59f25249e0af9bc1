use std::fmt;
use std::net::{IpAddr, ToSocketAddrs, UdpSocket};
use std::path::Path;

use super::parameters::Parameters;

const DEFAULT_PORT: u16 = 5432;
/// Where the libpq of Linux distributions looks for the socket. PostgreSQL's own default is `/tmp`.
const SOCKET_FOLDER: &str = "/var/run/postgresql";

#[derive(Clone)]
pub(super) struct Endpoint {
    /// A host name, an IP address, or the folder of a Unix socket.
    pub host: String,
    /// The `hostaddr` option. When it is set, `host` is not looked up, and only verifies the certificate.
    pub address: Option<IpAddr>,
    pub port: u16,
}

impl Endpoint {
    pub(super) fn list(parameters: &Parameters) -> Result<Vec<Self>, String> {
        let list =
            |key| parameters.get(key).map_or(Vec::new(), |list| list.split(',').map(str::trim).collect());
        let [hosts, addresses, ports] = ["host", "hostaddr", "port"].map(list);
        let count = hosts.len().max(addresses.len()).max(1);
        if [&hosts, &addresses].iter().any(|list| !list.is_empty() && list.len() != count) {
            return Err("give one hostaddr for each host".into());
        }
        if ports.len() > 1 && ports.len() != count {
            return Err("give one port for all hosts, or one for each".into());
        }
        let endpoint = |index: usize| {
            let [host, address, port] =
                [hosts.get(index), addresses.get(index), ports.get(index).or(ports.first())]
                    .map(|entry| entry.copied().filter(|entry| !entry.is_empty()));
            Self::new(host, address, port)
        };
        (0..count).map(endpoint).collect()
    }

    fn new(host: Option<&str>, address: Option<&str>, port: Option<&str>) -> Result<Self, String> {
        let port = port.map_or(Some(DEFAULT_PORT), |port| port.parse().ok().filter(|&port| port != 0));
        let endpoint = Self {
            host: host.or(address).unwrap_or(default_host()).to_owned(),
            address: address.map(str::parse).transpose().map_err(|_| "hostaddr must be an IP address")?,
            port: port.ok_or("a port must be a number from 1 to 65535")?,
        };
        if endpoint.socket_folder().is_none() && endpoint.host.contains('@') {
            return Err("a host has no @ in it; give the user and the password by themselves".into());
        }
        Ok(endpoint)
    }

    /// The Unix socket's folder, if `host` is one. A leading `@` (Linux's abstract namespace) becomes a NUL.
    pub(super) fn socket_folder(&self) -> Option<String> {
        match self.host.strip_prefix('@') {
            _ if self.address.is_some() => None,
            Some(name) => Some(format!("\0{name}")),
            None => self.host.starts_with('/').then(|| self.host.clone()),
        }
    }

    pub(super) fn name_in_password_file(&self) -> &str {
        if self.host == default_host() { "localhost" } else { &self.host }
    }

    pub(super) fn local_address(&self) -> Option<IpAddr> {
        let remote = match self.address {
            Some(address) => (address, self.port).into(),
            None if self.socket_folder().is_some() => return None,
            None => (self.host.as_str(), self.port).to_socket_addrs().ok()?.next()?,
        };
        // Find the local address by connecting a UDP socket, which chooses a route but sends nothing.
        let socket = UdpSocket::bind(if remote.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" }).ok()?;
        Some(socket.connect(remote).and_then(|()| socket.local_addr()).ok()?.ip())
    }
}

fn default_host() -> &'static str {
    match cfg!(unix) {
        true if Path::new(SOCKET_FOLDER).is_dir() => SOCKET_FOLDER,
        true => "/tmp",
        false => "localhost",
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port, .. } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::postgres::config::connection_string;

    fn endpoints(text: &str) -> Vec<Endpoint> {
        Endpoint::list(&connection_string::parse(text).unwrap()).unwrap()
    }

    #[test]
    fn each_host_has_its_own_port_or_the_default() {
        let shown: Vec<_> =
            endpoints("postgres://a:1,[::1],[::2]:3/x").iter().map(Endpoint::to_string).collect();
        assert_eq!(shown, ["a:1", "[::1]:5432", "[::2]:3"]);
    }

    #[test]
    fn no_host_means_the_local_socket_which_the_password_file_calls_localhost() {
        let [local] = &endpoints("postgres:///games")[..] else { panic!("there is not just one") };
        assert_eq!(
            (local.socket_folder().is_some(), local.name_in_password_file()),
            (cfg!(unix), "localhost")
        );
    }
}
