//! Announces and finds games on the local network, by multicast DNS.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use client::{Endpoint, NearbyGame, random_hex};
use mdns_sd::{IfKind, IfPredicate, ResolvedService, ServiceDaemon, ServiceEvent, ServiceInfo};
use protocol::text;
use transport::tls::{ServerKey, is_private_address};

const SERVICE: &str = "_torchbound._tcp.local.";
/// A DNS label has at most 63 bytes, and `advertise` adds a random id to the title.
const MAX_TITLE_BYTES: usize = 50;
/// A TXT entry has at most 255 bytes, and a game's name can take 256.
const MAX_GAME_BYTES: usize = 250;
const MAX_LISTED: usize = 64;
const GOODBYE_TIMEOUT: Duration = Duration::from_millis(500);

/// What anyone on the network may know. It never has an invite code.
pub(crate) struct Advert<'a> {
    pub title: &'a str,
    /// `None` for a dedicated server.
    pub game: Option<&'a str>,
    pub listening_at: SocketAddr,
    pub key: ServerKey,
}

/// Announces or browses until it is dropped.
pub(crate) struct Mdns(ServiceDaemon);

impl Mdns {
    /// Only private networks are told, so a server on the internet announces nothing.
    pub(crate) fn advertise(Advert { title, game, listening_at, key }: Advert<'_>) -> mdns_sd::Result<Self> {
        let bound = listening_at.ip();
        let mdns = Self::start(move |ip| bound.is_unspecified() || bound == ip)?;
        let (id, title) = (random_hex(3), &title[..title.floor_char_boundary(MAX_TITLE_BYTES)]);
        let key = key.to_string();
        let game = game.map(|game| ("game", &game[..game.floor_char_boundary(MAX_GAME_BYTES)]));
        let properties: Vec<_> = [("title", title), ("key", &key)].into_iter().chain(game).collect();
        let (name, host) = (format!("{title} ({id})"), format!("torchbound-{id}.local."));
        let service = ServiceInfo::new(SERVICE, &name, &host, (), listening_at.port(), &properties[..])?;
        mdns.0.register(service.enable_addr_auto())?;
        Ok(mdns)
    }

    /// Reports the whole list each time that it changes.
    pub(crate) fn browse(report: impl Fn(Vec<NearbyGame>) + Send + 'static) -> mdns_sd::Result<Self> {
        let mdns = Self::start(|_| true)?;
        let (events, mut games) = (mdns.0.browse(SERVICE)?, BTreeMap::new());
        tokio::spawn(async move {
            while let Ok(event) = events.recv_async().await {
                match event {
                    ServiceEvent::ServiceResolved(service) if games.len() < MAX_LISTED => {
                        games.extend(parse(&service).map(|game| (service.fullname, game)))
                    }
                    ServiceEvent::ServiceRemoved(_, name) => _ = games.remove(&name),
                    _ => continue,
                }
                report(games.values().cloned().collect());
            }
        });
        Ok(mdns)
    }

    /// Only IPv4 is used. If an IPv6 answer came first, the game would resolve to a link-local address, which
    /// an `Endpoint` cannot hold, and it would not be looked up again.
    fn start(uses: impl Fn(IpAddr) -> bool + Send + Sync + 'static) -> mdns_sd::Result<Self> {
        let mdns = Self(ServiceDaemon::new()?);
        let is_unused =
            IfPredicate::new(move |interface| !is_nearby(interface.ip()) || !uses(interface.ip()));
        mdns.0.disable_interface(IfKind::Predicate(is_unused))?;
        Ok(mdns)
    }
}

/// Waits for the goodbye to be sent, which takes the game off other machines' lists.
impl Drop for Mdns {
    fn drop(&mut self) {
        self.0.shutdown().map(|done| done.recv_timeout(GOODBYE_TIMEOUT)).ok();
    }
}

fn is_nearby(ip: IpAddr) -> bool {
    ip.is_ipv4() && !ip.is_loopback() && is_private_address(ip)
}

/// Anyone on the network can advertise, so only a private address is believed, and the text is cleaned.
fn parse(service: &ResolvedService) -> Option<NearbyGame> {
    let ip =
        service.addresses.iter().map(|address| address.to_ip_addr()).filter(|&ip| is_nearby(ip)).min()?;
    let property = |name| service.get_property_val_str(name);
    Some(NearbyGame {
        title: text::printable(property("title")?),
        endpoint: Endpoint::pinned((ip, service.port).into(), property("key")?.parse().ok()?),
        game: property("game").map(text::printable),
    })
}
