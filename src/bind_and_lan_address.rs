use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Result, anyhow};
use server::{Certificate, Listener};

pub(crate) fn bind(address: SocketAddr, certificate: Option<Certificate>, flag: &str) -> Result<Listener> {
    Listener::bind(address, certificate).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("Port {} is in use; stop what has it, or choose another with {flag}.", address.port())
        }
        _ => anyhow!("Cannot listen on {address}: {error}."),
    })
}

/// This machine's LAN address. Prefers 192.168.x.x, which home routers use and containers and VPNs rarely do.
pub(crate) fn lan_address() -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local());
    let preference = |address: &IpAddr| match address {
        IpAddr::V4(v4) => u8::from(!v4.octets().starts_with(&[192, 168])) + u8::from(v4.octets()[0] == 172),
        IpAddr::V6(_) => u8::MAX,
    };
    usable.map(|interface| interface.ip()).min_by_key(preference).unwrap_or(Ipv4Addr::LOCALHOST.into())
}
