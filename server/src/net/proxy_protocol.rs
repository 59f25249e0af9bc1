//! Parses the PROXY header, which a TCP load balancer sends first on a connection to name the real client.

use std::io;
use std::net::IpAddr;

use ppp::{v1, v2};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const V1_START: &[u8] = b"PROXY ";
const V1_MAX_BYTES: usize = 107;
const V2_START: &[u8] = b"\r\n\r\n\0\r";
const V2_FIXED_BYTES: usize = 16;
const CLIENT_USED_TLS: u8 = 0x01;

#[derive(Default)]
pub(super) struct ProxyHeader {
    /// `None` for the load balancer's own connections, such as health checks.
    pub source: Option<IpAddr>,
    pub passes_tls_through: bool,
}

/// Consumes the header, if there is one, and nothing after it. The header must arrive in one write.
pub(super) async fn read(tcp: &mut TcpStream) -> io::Result<Option<ProxyHeader>> {
    let mut start = [0; V1_START.len()];
    tcp.peek(&mut start).await?;
    Ok(match &start[..] {
        V1_START => Some(ProxyHeader { source: read_v1(tcp).await?, ..ProxyHeader::default() }),
        V2_START => Some(read_v2(tcp).await?),
        _ => None,
    })
}

async fn read_v1(tcp: &mut TcpStream) -> io::Result<Option<IpAddr>> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") && line.len() < V1_MAX_BYTES {
        line.push(tcp.read_u8().await?);
    }
    Ok(match v1::Header::try_from(&line[..]).map_err(io::Error::other)?.addresses {
        v1::Addresses::Tcp4(addresses) => Some(addresses.source_address.into()),
        v1::Addresses::Tcp6(addresses) => Some(addresses.source_address.into()),
        v1::Addresses::Unknown => None,
    })
}

async fn read_v2(tcp: &mut TcpStream) -> io::Result<ProxyHeader> {
    let mut fixed = [0; V2_FIXED_BYTES];
    tcp.read_exact(&mut fixed).await?;
    let ([.., high, low], mut bytes) = (fixed, fixed.to_vec());
    (&mut *tcp).take(u16::from_be_bytes([high, low]).into()).read_to_end(&mut bytes).await?;
    let header = v2::Header::try_from(&bytes[..]).map_err(io::Error::other)?;
    let ssl = header.tlvs().flatten().find(|tlv| tlv.kind == u8::from(v2::Type::SSL));
    let passes_tls_through =
        ssl.is_some_and(|ssl| ssl.value.first().is_some_and(|flags| flags & CLIENT_USED_TLS == 0));
    let source = match (header.command, header.addresses) {
        (v2::Command::Proxy, v2::Addresses::IPv4(addresses)) => Some(addresses.source_address.into()),
        (v2::Command::Proxy, v2::Addresses::IPv6(addresses)) => Some(addresses.source_address.into()),
        _ => None,
    };
    Ok(ProxyHeader { source, passes_tls_through })
}
