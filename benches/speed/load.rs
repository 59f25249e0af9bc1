//! Parties on real sockets, and what they see of the server.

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
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::quantile;
use crate::script::{CLASSES, Script};
use crate::server_process::Subject;

/// Four players at five actions a second.
const SLOT: Duration = Duration::from_millis(50);
/// Parties start up to this far into their scripts, so that they do not all fold at once.
pub(crate) const LONGEST_HEAD_START: usize = 400;

pub(crate) type Socket = WebSocketStream<TcpStream>;

pub(crate) async fn dial(address: &str, path: &str) -> Socket {
    let tcp = TcpStream::connect(address).await.unwrap();
    tcp.set_nodelay(true).unwrap();
    let config = WebSocketConfig::default().read_buffer_size(2048);
    client_async_with_config(format!("ws://{address}{path}"), tcp, Some(config)).await.unwrap().0
}

/// None if it is turned away.
pub(crate) async fn join(address: &str, hello: Hello) -> Option<Socket> {
    let mut socket = dial(address, "/ws").await;
    socket.send(Message::text(ClientMessage::Hello(Box::new(hello)).encode())).await.unwrap();
    let answer = socket.next().await?.ok()?;
    answer.to_text().ok()?.contains("welcome").then_some(socket)
}

/// Reads all that comes, and so answers pings.
pub(crate) async fn idle(socket: Socket) {
    socket.take_while(|heard| std::future::ready(heard.is_ok())).count().await;
}

#[derive(Default)]
struct Tally {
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
pub(crate) struct Crowd {
    pub parties: usize,
    tally: Rc<RefCell<Tally>>,
    tasks: JoinSet<()>,
}

impl Crowd {
    /// Each party is under way once this returns.
    pub(crate) async fn of(subject: &Subject, players: usize, scripts: &[Rc<Script>]) -> Self {
        let (mut crowd, mut parties) = (Self::default(), Vec::new());
        for (nth, script) in scripts.iter().cycle().take(players / 4).enumerate() {
            let mut party = crowd.gather(subject, script).await.expect("a party was turned away");
            party.rush(nth * 37 % LONGEST_HEAD_START).await;
            parties.push(party);
        }
        parties.into_iter().for_each(|party| crowd.set_going(party));
        sleep(Duration::from_secs(1)).await;
        crowd
    }

    pub(crate) async fn gather(&mut self, subject: &Subject, script: &Rc<Script>) -> Option<Party> {
        let (game, (told, heard)) = (format!("game {}", self.parties), watch::channel(0));
        let (mut mouths, mut ears, sent) = (Vec::new(), JoinSet::new(), Rc::<RefCell<_>>::default());
        for (seat, class) in CLASSES.into_iter().enumerate() {
            let mut hello = script.hello.clone();
            (hello.name, hello.game, hello.class) = (format!("p{seat}"), game.clone(), Some(class.into()));
            let (socket, first_rev) = match subject.is_relay {
                true => (dial(&subject.address, &format!("/ws/{}/{seat}", self.parties)).await, 1),
                false => (join(&subject.address, hello).await?, 1 + CLASSES.len()),
            };
            let (mouth, stream) = socket.split();
            let ear = Ear {
                seat,
                first_rev,
                sent: Rc::clone(&sent),
                told: told.clone(),
                tally: self.tally.clone(),
            };
            ears.spawn_local(ear.listen(stream));
            mouths.push(mouth);
        }
        self.parties += 1;
        Some(Party { script: script.clone(), mouths, _ears: ears, sent, heard, tally: self.tally.clone() })
    }

    /// The party leaves at the end of its script.
    pub(crate) fn set_going(&mut self, party: Party) {
        while self.tasks.try_join_next().is_some() {}
        let dice = Pcg64::seed_from_u64((self.parties + self.tasks.len()) as u64);
        self.tasks.spawn_local(party.keep_pace(dice));
    }

    pub(crate) async fn sample(&self, subject: &Subject, seconds: u64) -> Sample {
        let (cpu, start, _) = (subject.cpu_us(), Instant::now(), self.tally.take());
        sleep(Duration::from_secs(seconds)).await;
        let (cpu, seconds) = (subject.cpu_us() - cpu, start.elapsed().as_secs_f64());
        let Tally { sent, bytes, refused, delays_ms } = self.tally.take();
        assert_eq!(refused, 0, "a party has strayed from its script");
        let (p99_ms, sent) = (quantile(delays_ms, 0.99), sent as f64);
        Sample { cpu_us: cpu / sent, p99_ms, bytes: bytes as f64 / sent, actions_per_second: sent / seconds }
    }
}

type SendTimes = Rc<RefCell<Vec<(usize, Instant)>>>;

pub(crate) struct Party {
    script: Rc<Script>,
    mouths: Vec<SplitSink<Socket, Message>>,
    _ears: JoinSet<()>,
    sent: SendTimes,
    /// How many acts are known to be done. It is the most there is once the party has strayed from its script.
    heard: watch::Receiver<usize>,
    tally: Rc<RefCell<Tally>>,
}

impl Party {
    /// Each act goes as soon as the last is done.
    pub(crate) async fn rush(&mut self, acts: usize) {
        for _ in 0..acts {
            self.act(Instant::now()).await.unwrap();
            let sent = self.sent.borrow().len();
            assert!(
                *self.heard.wait_for(|&done| done >= sent).await.unwrap() == sent,
                "a script does not replay"
            );
        }
    }

    /// Whether or not answers come. An act keeps to the first half of its slot, so that it overtakes no other.
    async fn keep_pace(mut self, mut dice: Pcg64) {
        let mut share_of_a_slot = move || SLOT.mul_f64(f64::from(dice.next_u32()) / f64::from(u32::MAX));
        let mut slot = Instant::now() + share_of_a_slot();
        loop {
            let mut due = slot + share_of_a_slot() / 2;
            slot += SLOT;
            if due > Instant::now() {
                sleep_until(due).await;
                due = Instant::now();
            }
            if self.act(due).await.is_none() {
                return;
            }
        }
    }

    /// Its delay is counted from when it was due, so that waiting for its turn hides nothing.
    async fn act(&mut self, due: Instant) -> Option<()> {
        let (nth, last_seat) = (self.sent.borrow().len(), self.sent.borrow().last().map(|&(seat, _)| seat));
        let (seat, frame) = self.script.acts.get(nth)?;
        if self.script.order_matters && last_seat != Some(*seat) {
            self.heard.wait_for(|&done| done >= nth).await.ok()?;
        }
        self.sent.borrow_mut().push((*seat, due));
        self.tally.borrow_mut().sent += 1;
        self.mouths[*seat].send(Message::text(frame)).await.ok()
    }
}

struct Ear {
    seat: usize,
    /// The revision that the first act leads to. Each later one adds one.
    first_rev: usize,
    sent: SendTimes,
    told: watch::Sender<usize>,
    tally: Rc<RefCell<Tally>>,
}

impl Ear {
    async fn listen(self, mut stream: SplitStream<Socket>) {
        while let Some(Ok(message)) = stream.next().await {
            if let Message::Text(text) = message {
                self.hear(&text);
            }
        }
    }

    fn hear(&self, text: &str) {
        let (mut tally, head) = (self.tally.borrow_mut(), &text[..text.floor_char_boundary(48)]);
        tally.bytes += text.len() + if text.len() < 126 { 2 } else { 4 };
        if head.contains("refused") || head.contains("held") {
            tally.refused += 1;
            self.told.send_replace(usize::MAX);
        }
        let rev =
            head.split_once(r#""rev":"#).and_then(|(_, rest)| rest.split(',').next()?.parse::<usize>().ok());
        let done = *self.told.borrow();
        let Some(nth) = rev.and_then(|rev| rev.checked_sub(self.first_rev)).filter(|_| done < usize::MAX)
        else {
            return;
        };
        self.told.send_replace(done.max(nth + 1));
        if let Some((_, at)) = self.sent.borrow().get(nth).filter(|(seat, _)| *seat != self.seat) {
            tally.delays_ms.push(at.elapsed().as_secs_f64() * 1000.0);
        }
    }
}
