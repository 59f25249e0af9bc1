use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

use super::Certificate;

const BACKLOG: i32 = 1024;
/// The pause after a failed `accept`. The usual cause, a lack of file descriptors, takes time to clear.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

pub struct Listener {
    tcp: TcpListener,
    pub(super) certificate: Option<Certificate>,
    address: SocketAddr,
}

impl Listener {
    /// `[::]` accepts IPv4 too, and falls back to `0.0.0.0` on a machine without IPv6.
    pub fn bind(address: SocketAddr, certificate: Option<Certificate>) -> io::Result<Self> {
        let tcp = match bind(address) {
            Err(error)
                if address.ip() == Ipv6Addr::UNSPECIFIED && error.kind() != io::ErrorKind::AddrInUse =>
            {
                bind((Ipv4Addr::UNSPECIFIED, address.port()).into())
            }
            other => other,
        }?;
        Ok(Self { address: tcp.local_addr()?, tcp, certificate })
    }

    pub async fn accept(&self) -> (TcpStream, SocketAddr) {
        loop {
            match self.tcp.accept().await {
                Ok((tcp, peer)) => {
                    // Turn off Nagle's algorithm, which would delay each diff by up to 40 ms.
                    tcp.set_nodelay(true).ok();
                    return (tcp, peer);
                }
                Err(error) => tracing::warn!(%error, "a connection could not be accepted"),
            }
            tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn has_certificate(&self) -> bool {
        self.certificate.is_some()
    }

    pub fn url(&self) -> String {
        format!("{}://{}/ws", if self.has_certificate() { "wss" } else { "ws" }, self.address)
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Reuse the address only on Unix. On Windows, that option would let two servers share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}
