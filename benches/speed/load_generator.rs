use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use protocol::{ClientMessage, Hello};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config};

use crate::prepared_actions::{CLASSES, Script};
use crate::quantile;
use crate::server_process::Server;

/// The time between a party's acts, with four players who each act five times a second.
const ACT_INTERVAL: Duration = Duration::from_millis(50);
/// Each party first plays up to this many acts, so that games do not all checkpoint at once.
pub(crate) const MAX_WARM_UP: usize = 400;

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// `address` is a host and a port. It has the prefix `wss://` for TLS.
pub(crate) async fn connect(address: &str, path: &str) -> Socket {
    let (scheme, address) = address.split_once("://").unwrap_or(("ws", address));
    let tcp = TcpStream::connect(address).await.unwrap();
    tcp.set_nodelay(true).unwrap();
    let config = WebSocketConfig::default().read_buffer_size(2048);
    let tls = (scheme == "wss").then(|| Connector::Rustls(transport::tls::client_config(|_| Ok(())).into()));
    client_async_tls_with_config(format!("{scheme}://{address}{path}"), tcp, Some(config), tls)
        .await
        .unwrap()
        .0
}

pub(crate) async fn join(address: &str, hello: Hello) -> Option<Socket> {
    let mut socket = connect(address, "/ws").await;
    socket.send(Message::text(ClientMessage::Hello(Box::new(hello)).encode())).await.unwrap();
    let answer = socket.next().await?.ok()?;
    answer.to_text().ok()?.contains("welcome").then_some(socket)
}

/// Keeps a connection open by discarding its messages. Reading makes the library answer WebSocket pings.
pub(crate) async fn idle(socket: Socket) {
    socket.take_while(|message| std::future::ready(message.is_ok())).count().await;
}

#[derive(Default)]
struct Stats {
    sent: u64,
    bytes: usize,
    refused: u64,
    delays_ms: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub cpu_us: f64,
    pub p99_ms: f64,
    pub bytes: f64,
    pub actions_per_second: f64,
}

#[derive(Default)]
pub(crate) struct Load {
    pub parties: usize,
    stats: Rc<RefCell<Stats>>,
    tasks: JoinSet<()>,
}

impl Load {
    pub(crate) async fn start(server: &Server, players: usize, scripts: &[Rc<Script>]) -> Self {
        let (mut load, mut parties) = (Self::default(), Vec::new());
        for (index, script) in scripts.iter().cycle().take(players / 4).enumerate() {
            let mut party = load.add_party(server, script).await.expect("a party was rejected");
            party.play_fast(index * 37 % MAX_WARM_UP).await;
            parties.push(party);
        }
        parties.into_iter().for_each(|party| load.spawn(party));
        sleep(Duration::from_secs(1)).await;
        load
    }

    pub(crate) async fn add_party(&mut self, server: &Server, script: &Rc<Script>) -> Option<Party> {
        let (game, (confirm, confirmed)) = (format!("game {}", self.parties), watch::channel(0));
        let (mut sinks, mut readers, sent) = (Vec::new(), JoinSet::new(), Rc::<RefCell<_>>::default());
        for (seat, class) in CLASSES.into_iter().enumerate() {
            let mut hello = script.hello.clone();
            (hello.name, hello.game, hello.class) = (format!("p{seat}"), game.clone(), Some(class.into()));
            let (socket, first_rev) = match server.is_relay {
                true => (connect(&server.address, &format!("/ws/{}/{seat}", self.parties)).await, 1),
                false => (join(&server.address, hello).await?, 1 + CLASSES.len()),
            };
            let (sink, stream) = socket.split();
            let reader = Reader {
                seat,
                first_rev,
                sent: Rc::clone(&sent),
                confirm: confirm.clone(),
                stats: self.stats.clone(),
            };
            readers.spawn_local(reader.run(stream));
            sinks.push(sink);
        }
        self.parties += 1;
        Some(Party {
            script: script.clone(),
            sinks,
            _readers: readers,
            sent,
            confirmed,
            stats: self.stats.clone(),
        })
    }

    pub(crate) fn spawn(&mut self, party: Party) {
        while self.tasks.try_join_next().is_some() {}
        let rng = Pcg64::seed_from_u64((self.parties + self.tasks.len()) as u64);
        self.tasks.spawn_local(party.play(rng));
    }

    pub(crate) async fn sample(&self, server: &Server, seconds: u64) -> Sample {
        let (cpu, start, _) = (server.cpu_us(), Instant::now(), self.stats.take());
        sleep(Duration::from_secs(seconds)).await;
        let (cpu, seconds) = (server.cpu_us() - cpu, start.elapsed().as_secs_f64());
        let Stats { sent, bytes, refused, delays_ms } = self.stats.take();
        assert_eq!(refused, 0, "a party diverged from its script");
        let (p99_ms, sent) = (quantile(delays_ms, 0.99), sent as f64);
        Sample { cpu_us: cpu / sent, p99_ms, bytes: bytes as f64 / sent, actions_per_second: sent / seconds }
    }
}

type SendTimes = Rc<RefCell<Vec<(usize, Instant)>>>;

pub(crate) struct Party {
    script: Rc<Script>,
    sinks: Vec<SplitSink<Socket, Message>>,
    _readers: JoinSet<()>,
    sent: SendTimes,
    /// The number of acts that the server has confirmed, or `usize::MAX` after a refusal.
    confirmed: watch::Receiver<usize>,
    stats: Rc<RefCell<Stats>>,
}

impl Party {
    pub(crate) async fn play_fast(&mut self, acts: usize) {
        for _ in 0..acts {
            self.act(Instant::now()).await.unwrap();
            let sent = self.sent.borrow().len();
            assert!(
                *self.confirmed.wait_for(|&done| done >= sent).await.unwrap() == sent,
                "a script does not replay"
            );
        }
    }

    /// Sends one act per `ACT_INTERVAL`, each delayed at random by up to half an interval.
    async fn play(mut self, mut rng: Pcg64) {
        let mut jitter = move || ACT_INTERVAL.mul_f64(f64::from(rng.next_u32()) / f64::from(u32::MAX));
        let mut slot = Instant::now() + jitter();
        loop {
            let mut due = slot + jitter() / 2;
            slot += ACT_INTERVAL;
            if due > Instant::now() {
                sleep_until(due).await;
                due = Instant::now();
            }
            if self.act(due).await.is_none() {
                return;
            }
        }
    }

    /// Sends the script's next act. Its latency counts from `due`, even if sending is delayed.
    async fn act(&mut self, due: Instant) -> Option<()> {
        let (index, last_seat) = (self.sent.borrow().len(), self.sent.borrow().last().map(|&(seat, _)| seat));
        let (seat, frame) = self.script.acts.get(index)?;
        if self.script.order_matters && last_seat != Some(*seat) {
            self.confirmed.wait_for(|&done| done >= index).await.ok()?;
        }
        self.sent.borrow_mut().push((*seat, due));
        self.stats.borrow_mut().sent += 1;
        self.sinks[*seat].send(Message::text(frame)).await.ok()
    }
}

struct Reader {
    seat: usize,
    /// The game's revision number after the party's first act.
    first_rev: usize,
    sent: SendTimes,
    confirm: watch::Sender<usize>,
    stats: Rc<RefCell<Stats>>,
}

impl Reader {
    async fn run(self, mut stream: SplitStream<Socket>) {
        while let Some(Ok(message)) = stream.next().await {
            if let Message::Text(text) = message {
                self.handle(&text);
            }
        }
    }

    fn handle(&self, text: &str) {
        let (mut stats, head) = (self.stats.borrow_mut(), &text[..text.floor_char_boundary(48)]);
        stats.bytes += text.len() + if text.len() < 126 { 2 } else { 4 };
        if head.starts_with(r#"{"type":"refused""#) || head.starts_with(r#"{"type":"held""#) {
            stats.refused += 1;
            self.confirm.send_replace(usize::MAX);
        }
        let rev =
            head.split_once(r#""rev":"#).and_then(|(_, rest)| rest.split(',').next()?.parse::<usize>().ok());
        let done = *self.confirm.borrow();
        let Some(index) = rev.and_then(|rev| rev.checked_sub(self.first_rev)).filter(|_| done < usize::MAX)
        else {
            return;
        };
        self.confirm.send_replace(done.max(index + 1));
        if let Some((_, at)) = self.sent.borrow().get(index).filter(|(seat, _)| *seat != self.seat) {
            stats.delays_ms.push(at.elapsed().as_secs_f64() * 1000.0);
        }
    }
}
