//! Who is at the other end of a connection, and what lies between.

use std::io;
use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use ipnet::IpNet;
use tokio::net::TcpStream;

use super::proxy_protocol;

/// Any of these shows that a request has passed an HTTP proxy, trusted or not.
const FORWARDING_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/// Each request carries one among its extensions.
#[derive(Clone, Copy, Debug)]
pub struct PeerInfo {
    /// The other end of the TCP connection, or whom a trusted balancer has named by the PROXY protocol.
    pub address: IpAddr,
    pub is_encrypted: bool,
    own_address: IpAddr,
    balancer: Balancer,
}

/// What a PROXY header has told.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Balancer {
    None,
    MayEndTls,
    PassesTlsThrough,
}

impl PeerInfo {
    pub(crate) fn new(tcp: &TcpStream, peer: SocketAddr) -> io::Result<Self> {
        let (address, own_address) = (peer.ip().to_canonical(), tcp.local_addr()?.ip().to_canonical());
        Ok(Self { address, own_address, is_encrypted: false, balancer: Balancer::None })
    }

    /// Takes a PROXY header off the stream if there is one, and believes it if its sender is trusted.
    pub(crate) async fn read_proxy_header(
        &mut self,
        tcp: &mut TcpStream,
        proxies: &[IpNet],
    ) -> io::Result<()> {
        if let Some(header) = proxy_protocol::read(tcp).await? {
            let source = header.source.filter(|_| is_proxy(proxies, self.address));
            self.address = source.unwrap_or(self.address).to_canonical();
            self.balancer =
                if header.is_passed_through { Balancer::PassesTlsThrough } else { Balancer::MayEndTls };
        }
        Ok(())
    }

    /// Follows `X-Forwarded-For` back for as long as each hop is a trusted proxy. The rest is the visitor's
    /// own word, and so is all of it behind a TCP balancer, which adds no header.
    pub(super) fn visitor(&self, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
        let mut hops = lines.flat_map(|line| line.split(',')).rev().map(str::trim);
        let mut address = self.address;
        while self.balancer == Balancer::None
            && is_proxy(proxies, address)
            && let Some(hop) = hops.next().and_then(address_in)
        {
            address = hop;
        }
        address
    }

    /// Whether an HTTP proxy has passed the request on, and so TLS to the visitor's address would not end here.
    pub fn is_behind_http_proxy(headers: &HeaderMap) -> bool {
        FORWARDING_HEADERS.iter().any(|name| headers.contains_key(*name))
    }

    pub(super) fn is_on_this_machine(&self) -> bool {
        self.address.is_loopback() || self.address == self.own_address
    }

    /// A tunnel adds no header and connects from loopback, but its requests still name the public host.
    pub(super) fn is_local_request(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let names_this_machine = host.is_none_or(|host| match address_in(host.host()) {
            Some(address) => address.is_loopback() || address.is_unspecified() || address == self.own_address,
            None => !host.host().contains('.'),
        });
        let is_direct = self.balancer == Balancer::None && !Self::is_behind_http_proxy(headers);
        self.is_on_this_machine() && is_direct && names_this_machine
    }

    /// Whether the request has crossed the internet unencrypted, with no proxy that could have encrypted it.
    pub(crate) fn is_exposed(&self, headers: &HeaderMap, proxies: &[IpNet]) -> bool {
        let is_direct = self.balancer != Balancer::MayEndTls
            && !Self::is_behind_http_proxy(headers)
            && !is_proxy(proxies, self.address);
        !self.is_encrypted
            && is_direct
            && !transport::tls::is_private_address(self.address)
            && !is_on_link(self.address)
    }
}

pub(crate) fn is_proxy(proxies: &[IpNet], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(&address.to_canonical()))
}

/// Reads an address with or without brackets and a port.
fn address_in(text: &str) -> Option<IpAddr> {
    let bare = text.trim_start_matches('[').trim_end_matches(']').parse();
    bare.or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

/// A home network's IPv6 addresses are public, yet its traffic never leaves the house.
fn is_on_link(address: IpAddr) -> bool {
    if_addrs::get_if_addrs().unwrap_or_default().into_iter().any(|interface| {
        let network = match interface.addr {
            if_addrs::IfAddr::V4(own) => IpNet::new(own.ip.into(), own.prefixlen),
            if_addrs::IfAddr::V6(own) => IpNet::new(own.ip.into(), own.prefixlen),
        };
        network.is_ok_and(|network| network.contains(&address))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer(address: &str) -> PeerInfo {
        let (address, own_address) = (address.parse().unwrap(), "192.0.2.1".parse().unwrap());
        PeerInfo { address, is_encrypted: false, own_address, balancer: Balancer::None }
    }

    fn headers(name: &'static str, value: &str) -> HeaderMap {
        HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())])
    }

    #[test]
    fn forwarded_addresses_are_believed_only_from_trusted_http_proxies() {
        let forwarded = headers("x-forwarded-for", "192.0.2.66, 203.0.113.9, 127.0.0.2");
        let proxies = ["127.0.0.0/30".parse().unwrap()];
        let visitor = |peer: PeerInfo| peer.visitor(&forwarded, &proxies).to_string();
        assert_eq!(visitor(peer("127.0.0.1")), "203.0.113.9");
        assert_eq!(visitor(peer("::ffff:127.0.0.1")), "203.0.113.9");
        assert_eq!(visitor(peer("127.0.0.9")), "127.0.0.9");
        assert_eq!(visitor(PeerInfo { balancer: Balancer::MayEndTls, ..peer("127.0.0.1") }), "127.0.0.1");
    }

    #[test]
    fn a_forwarded_address_may_have_brackets_and_a_port() {
        for hop in ["2001:db8::1", "[2001:db8::1]", "[2001:db8::1]:5000"] {
            let proxies = ["127.0.0.1/32".parse().unwrap()];
            let visitor = peer("127.0.0.1").visitor(&headers("x-forwarded-for", hop), &proxies);
            assert_eq!(visitor.to_string(), "2001:db8::1", "{hop}");
        }
    }

    #[test]
    fn only_a_direct_plain_request_from_a_public_address_is_exposed() {
        let (public, none) = (peer("203.0.113.9"), HeaderMap::new());
        assert!(public.is_exposed(&none, &[]) && peer("2001:db8::9").is_exposed(&none, &[]));
        for private in ["127.0.0.1", "10.1.2.3", "192.168.1.9", "100.100.1.1", "169.254.1.1", "fd00::9"] {
            assert!(!peer(private).is_exposed(&none, &[]), "{private}");
        }
        assert!(!PeerInfo { is_encrypted: true, ..public }.is_exposed(&none, &[]));
        assert!(!PeerInfo { balancer: Balancer::MayEndTls, ..public }.is_exposed(&none, &[]));
        assert!(!public.is_exposed(&headers("via", "1.1 proxy"), &[]));
        assert!(!public.is_exposed(&none, &["203.0.113.0/24".parse().unwrap()]));
    }
}
