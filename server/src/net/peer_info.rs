use std::io;
use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, header};
use ipnet::IpNet;
use tokio::net::TcpStream;

use super::proxy_protocol;
use crate::cluster::Node;
use crate::limits::{Source, is_on_local_network};

pub(super) const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const FORWARDING_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

#[derive(Clone, Copy, Debug)]
pub struct PeerInfo {
    /// The TCP peer's address, or the client's address from a trusted PROXY header.
    pub address: IpAddr,
    pub is_encrypted: bool,
    local_address: IpAddr,
    balancer: Balancer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Balancer {
    None,
    MayEndTls,
    PassesTlsThrough,
}

impl PeerInfo {
    pub(super) fn new(tcp: &TcpStream, peer: SocketAddr) -> io::Result<Self> {
        let (address, local_address) = (peer.ip().to_canonical(), tcp.local_addr()?.ip().to_canonical());
        Ok(Self { address, local_address, is_encrypted: false, balancer: Balancer::None })
    }

    pub(super) fn through_tunnel(self, visitor: IpAddr) -> Self {
        Self { address: visitor, balancer: Balancer::MayEndTls, ..self }
    }

    /// Consumes a PROXY header, if there is one. Its address is used only if the sender is a trusted proxy.
    pub(super) async fn read_proxy_header(
        &mut self,
        tcp: &mut TcpStream,
        proxies: &[IpNet],
    ) -> io::Result<()> {
        if let Some(header) = proxy_protocol::read(tcp).await? {
            let source = header.source.filter(|_| is_proxy(proxies, self.address));
            self.address = source.unwrap_or(self.address).to_canonical();
            self.balancer =
                if header.passes_tls_through { Balancer::PassesTlsThrough } else { Balancer::MayEndTls };
        }
        Ok(())
    }

    /// Follows `X-Forwarded-For` backwards through trusted proxies only, since a client can forge the rest.
    /// Behind a TCP load balancer the header is ignored, because only the client can have written it.
    pub(super) fn client_address(&self, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
        let (mut hops, mut address) = (forwarded_hops(headers), self.address);
        while self.balancer == Balancer::None
            && is_proxy(proxies, address)
            && let Some(hop) = hops.next()
        {
            address = hop;
        }
        address
    }

    pub fn is_behind_http_proxy(headers: &HeaderMap) -> bool {
        FORWARDING_HEADERS.iter().any(|name| headers.contains_key(*name))
    }

    pub(super) fn authenticate_node(&self, node: Option<&Node>, headers: &HeaderMap) -> Option<Source> {
        node.filter(|_| self.is_encrypted)?.connector.authenticate(headers)
    }

    pub(super) fn is_direct(&self, headers: &HeaderMap) -> bool {
        self.balancer == Balancer::None && !Self::is_behind_http_proxy(headers)
    }

    pub(super) fn is_on_this_machine(&self) -> bool {
        self.address.is_loopback() || self.address == self.local_address
    }

    /// Whether the client is on this machine. Checks the `Host` header too, as tunnels also use loopback.
    pub(super) fn is_local_request(&self, headers: &HeaderMap) -> bool {
        let names_this_machine = host_header(headers).is_none_or(|host| match parse_address(host.host()) {
            Some(address) => {
                address.is_loopback() || address.is_unspecified() || address == self.local_address
            }
            None => !host.host().contains('.'),
        });
        self.is_on_this_machine() && self.is_direct(headers) && names_this_machine
    }

    /// Whether the request has crossed the internet unencrypted, with no proxy that could have encrypted it.
    pub(crate) fn is_exposed(&self, headers: &HeaderMap, proxies: &[IpNet]) -> bool {
        let is_direct = self.balancer != Balancer::MayEndTls
            && !Self::is_behind_http_proxy(headers)
            && !is_proxy(proxies, self.address);
        !self.is_encrypted && is_direct && !is_on_local_network(self.address)
    }
}

/// The addresses in `X-Forwarded-For`, the nearest first, up to the first entry that is not an address.
pub(super) fn forwarded_hops(headers: &HeaderMap) -> impl Iterator<Item = IpAddr> {
    // Split before decoding, or one bad byte from the client would hide the hop that the proxy has added.
    let hops =
        headers.get_all(FORWARDED_FOR).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
    hops.rev().map_while(|hop| parse_address(str::from_utf8(hop).ok()?.trim()))
}

/// Whether a proxy says that the client did not use TLS.
pub(super) fn is_forwarded_as_http(headers: &HeaderMap) -> bool {
    headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "http")
}

pub(super) fn host_header(headers: &HeaderMap) -> Option<Authority> {
    Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()
}

pub(super) fn is_proxy(proxies: &[IpNet], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(&address.to_canonical()))
}

fn parse_address(text: &str) -> Option<IpAddr> {
    let bare = text.trim_start_matches('[').trim_end_matches(']').parse();
    bare.or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer(address: &str) -> PeerInfo {
        let (address, local_address) = (address.parse().unwrap(), "192.0.2.1".parse().unwrap());
        PeerInfo { address, is_encrypted: false, local_address, balancer: Balancer::None }
    }

    fn headers(name: &'static str, value: &str) -> HeaderMap {
        HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())])
    }

    #[test]
    fn forwarded_addresses_are_believed_only_from_trusted_http_proxies() {
        let forwarded = headers("x-forwarded-for", "192.0.2.66, 203.0.113.9, 127.0.0.2");
        let proxies = ["127.0.0.0/30".parse().unwrap()];
        let client = |peer: PeerInfo| peer.client_address(&forwarded, &proxies).to_string();
        assert_eq!(client(peer("127.0.0.1")), "203.0.113.9");
        assert_eq!(client(peer("::ffff:127.0.0.1")), "203.0.113.9");
        assert_eq!(client(peer("127.0.0.9")), "127.0.0.9");
        assert_eq!(client(PeerInfo { balancer: Balancer::MayEndTls, ..peer("127.0.0.1") }), "127.0.0.1");
    }

    #[test]
    fn junk_from_the_client_does_not_hide_the_address_that_the_proxy_added() {
        let line = axum::http::HeaderValue::from_bytes(b"\xff, 203.0.113.9").unwrap();
        let hops: Vec<_> = forwarded_hops(&HeaderMap::from_iter([(FORWARDED_FOR, line)])).collect();
        assert_eq!(hops, [IpAddr::from([203, 0, 113, 9])]);
    }

    #[test]
    fn a_forwarded_address_may_have_brackets_and_a_port() {
        for hop in ["2001:db8::1", "[2001:db8::1]", "[2001:db8::1]:5000"] {
            let proxies = ["127.0.0.1/32".parse().unwrap()];
            let client = peer("127.0.0.1").client_address(&headers("x-forwarded-for", hop), &proxies);
            assert_eq!(client.to_string(), "2001:db8::1", "{hop}");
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
