//! The header by which a TCP balancer says whose connection it carries. Versions 1 and 2 are both read.

use std::io;
use std::net::IpAddr;

use ppp::{v1, v2};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const V1_START: &[u8] = b"PROXY ";
const V1_LONGEST: usize = 107;
const V2_START: &[u8] = b"\r\n\r\n\0\r";
const V2_FIXED_PART: usize = 16;
const CLIENT_USED_TLS: u8 = 0x01;

#[derive(Default)]
pub(super) struct ProxyHeader {
    /// `None` when the balancer speaks for itself, as in a health check.
    pub source: Option<IpAddr>,
    /// The balancer says that it has ended no TLS, so the stream is as the visitor sent it.
    pub is_passed_through: bool,
}

/// Takes the header off the stream if there is one, and no byte more. A sender must write it in one piece.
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
    while !line.ends_with(b"\n") && line.len() < V1_LONGEST {
        line.push(tcp.read_u8().await?);
    }
    Ok(match v1::Header::try_from(&line[..]).map_err(io::Error::other)?.addresses {
        v1::Addresses::Tcp4(addresses) => Some(addresses.source_address.into()),
        v1::Addresses::Tcp6(addresses) => Some(addresses.source_address.into()),
        v1::Addresses::Unknown => None,
    })
}

async fn read_v2(tcp: &mut TcpStream) -> io::Result<ProxyHeader> {
    let mut fixed = [0; V2_FIXED_PART];
    tcp.read_exact(&mut fixed).await?;
    let ([.., high, low], mut bytes) = (fixed, fixed.to_vec());
    (&mut *tcp).take(u16::from_be_bytes([high, low]).into()).read_to_end(&mut bytes).await?;
    let header = v2::Header::try_from(&bytes[..]).map_err(io::Error::other)?;
    let ssl = header.tlvs().flatten().find(|tlv| tlv.kind == u8::from(v2::Type::SSL));
    let is_passed_through =
        ssl.is_some_and(|ssl| ssl.value.first().is_some_and(|flags| flags & CLIENT_USED_TLS == 0));
    let source = match (header.command, header.addresses) {
        (v2::Command::Proxy, v2::Addresses::IPv4(addresses)) => Some(addresses.source_address.into()),
        (v2::Command::Proxy, v2::Addresses::IPv6(addresses)) => Some(addresses.source_address.into()),
        _ => None,
    };
    Ok(ProxyHeader { source, is_passed_through })
}
