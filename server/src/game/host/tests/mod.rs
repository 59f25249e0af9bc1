//! A host's rules, on virtual time: draw a room, send messages, and look at what comes back.

mod acts;
mod commits;
mod companions;
mod damaged_saves;
mod join;
mod scores;
mod spectators;
mod timers;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use engine::toml_file::TomlFile;
use engine::{Content, Scenario};
use protocol::{
    Act, Action, ClientMessage, Dir, ErrorCode, Failure, Hello, Hero, HeroState, Id, RefusalCode,
    ServerMessage, Status, Table, View,
};

use super::{ConnectionId, Host, JoinRequest, Mail, Outgoing, Output, Summons};
use crate::GameSettings;
use crate::store::{MemoryStore, Reply, Request, RunId, SavedRun, StoreError};

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(Content::built_in);

const SEED: &str = "a seed that stays secret";
/// Both heroes face one orc, which outlasts any test.
const FIGHT: &str = "1O2";
const CALM: &str = "1..2";

/// One host at a time, its store, and all that its connections have heard.
struct Bench {
    rules: GameSettings,
    host: Option<Host>,
    now: Instant,
    store: MemoryStore,
    disk: Disk,
    /// Changes each game as it is loaded.
    tamper: fn(&mut SavedRun),
    unserved: VecDeque<Request>,
    served: Vec<Request>,
    /// Companions that have yet to come.
    summoned: VecDeque<Summons>,
    clients: BTreeMap<ConnectionId, Client>,
}

#[derive(Clone, PartialEq)]
enum Disk {
    Sound,
    /// Requests queue up.
    Stalled,
    /// Commits fail and leave no trace.
    Failing(StoreError),
}

#[derive(Default)]
struct Client {
    heard: Vec<ServerMessage>,
    farewell: Option<Failure>,
    sent_elsewhere: bool,
    you: Id,
    view: Option<View>,
    table: Table,
    seq: u64,
}

fn hello(name: &str) -> Hello {
    let mut hello = Hello::new(name, "crypt");
    hello.token = Some(format!("the token of {name}"));
    hello
}

fn hello_with(name: &str, change: impl FnOnce(&mut Hello)) -> Hello {
    let mut hello = hello(name);
    change(&mut hello);
    hello
}

impl Bench {
    fn new(map: &str) -> Self {
        let text = format!(
            "map = '''\n{map}'''\nhero_hp = 900\n[legend]\nO = {{ monster = 'orc', awake = true, hp = 9000 }}"
        );
        let mut rules = GameSettings::new(CONTENT.clone());
        rules.scenario = Some(Arc::new(Scenario::parse(&TomlFile::new("test", &text), &CONTENT).unwrap()));
        let (host, store, unserved, served, clients) = Default::default();
        Self {
            rules,
            host,
            now: Instant::now(),
            store,
            disk: Disk::Sound,
            tamper: |_| {},
            unserved,
            served,
            summoned: VecDeque::new(),
            clients,
        }
    }

    /// Ada makes the game, and Bo joins it.
    fn with_party(mut self) -> (Self, ConnectionId, ConnectionId) {
        let (ada, bo) = (self.arrive(hello("Ada")), self.arrive(hello("Bo")));
        (self, ada, bo)
    }

    /// A connection that has yet to say hello.
    fn dial(&mut self) -> ConnectionId {
        let link = ConnectionId(self.clients.len() as u64);
        self.clients.insert(link, Client::default());
        link
    }

    fn arrive(&mut self, hello: Hello) -> ConnectionId {
        let link = self.dial();
        self.greet(link, hello);
        link
    }

    fn greet(&mut self, link: ConnectionId, mut hello: Hello) {
        self.host.get_or_insert_with(|| Host::new("crypt".into(), Arc::new(self.rules.clone()), self.now));
        let (token, run) = (hello.token.take().unwrap(), RunId(format!("run {}", link.0).into()));
        self.mail(Mail::Arrive(
            link,
            Box::new(JoinRequest::new(hello, token, run, SEED.into(), Default::default())),
        ));
    }

    /// The code with which this hello is turned away, if it is.
    fn knock(&mut self, hello: Hello) -> Option<ErrorCode> {
        let link = self.arrive(hello);
        self.farewell(link)
    }

    fn depart(&mut self, link: ConnectionId) {
        self.mail(Mail::Depart(link));
    }

    fn send(&mut self, link: ConnectionId, message: ClientMessage) {
        self.mail(Mail::Message(link, Ok(message)));
    }

    /// Returns the act's `seq`.
    fn act(&mut self, link: ConnectionId, action: Action) -> u64 {
        let client = self.clients.get_mut(&link).unwrap();
        client.seq += 1;
        let seq = client.seq;
        self.send(link, ClientMessage::Act(Act::new(seq, action)));
        seq
    }

    /// In a fight, spends the hero's turn and leaves another act held. Returns its `seq`.
    fn hold(&mut self, link: ConnectionId) -> u64 {
        self.act(link, Action::Wait);
        self.act(link, Action::Wait)
    }

    fn mail(&mut self, mail: Mail) {
        self.host.as_mut().unwrap().receive(mail, self.now);
        self.settle();
    }

    /// The host is woken only at the deadlines that it asks for.
    fn pass(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        while let Some(due) = self.host.as_ref().and_then(Host::deadline).filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.host.as_mut().unwrap().wake(self.now);
            self.settle();
        }
        self.now = end;
    }

    fn set_disk(&mut self, disk: Disk) {
        self.disk = disk;
        self.settle();
    }

    fn stop(&mut self) {
        self.host.as_mut().unwrap().stop(self.now);
        self.settle();
    }

    fn crash(&mut self) {
        self.host = None;
        self.unserved.clear();
    }

    fn settle(&mut self) {
        loop {
            match self.host.as_mut().and_then(Host::poll) {
                Some(Output::Send(link, outgoing)) => self.clients.get_mut(&link).unwrap().hear(outgoing),
                Some(Output::Store(request)) => self.unserved.push_back(request),
                Some(Output::Summon(summons)) => self.summoned.push_back(*summons),
                None if self.disk != Disk::Stalled && !self.unserved.is_empty() => self.serve_one(),
                None => break,
            }
        }
        self.host.take_if(|host| host.is_done());
    }

    fn serve_one(&mut self) {
        let request = self.unserved.pop_front().unwrap();
        self.served.push(request.clone());
        let mut reply = match (&self.disk, request) {
            (Disk::Failing(error), Request::Commit(_)) => Some(Reply::Committed(Err(error.clone()))),
            (_, request) => request.execute(&mut self.store),
        };
        if let Some(Reply::Claimed(Ok(Some(saved)))) = &mut reply {
            (self.tamper)(saved);
        }
        if let Some((host, reply)) = self.host.as_mut().zip(reply.filter(|_| self.unserved.is_empty())) {
            host.hear_from_store(reply, self.now);
        }
    }

    /// The first run, as the store has it.
    fn saved(&self) -> SavedRun {
        self.store.saved(&RunId("run 0".into())).unwrap()
    }

    fn view(&self, link: ConnectionId) -> &View {
        self.clients[&link].view.as_ref().unwrap()
    }

    fn id(&self, link: ConnectionId) -> Id {
        self.clients[&link].you
    }

    /// A connection's own hero, as it last heard.
    fn me(&self, link: ConnectionId) -> &Hero {
        self.view(link).hero(self.id(link)).unwrap()
    }

    fn farewell(&self, link: ConnectionId) -> Option<ErrorCode> {
        self.clients[&link].farewell.as_ref().map(|failure| failure.code)
    }

    fn heard<T>(&self, link: ConnectionId, pick: impl Fn(&ServerMessage) -> Option<T>) -> Vec<T> {
        self.clients[&link].heard.iter().filter_map(pick).collect()
    }

    fn refusals(&self, link: ConnectionId) -> Vec<(u64, RefusalCode)> {
        self.heard(
            link,
            |it| if let ServerMessage::Refused(it) = it { Some((it.seq, it.code)) } else { None },
        )
    }

    fn complaints(&self, link: ConnectionId) -> Vec<ErrorCode> {
        self.heard(link, |it| if let ServerMessage::Error(it) = it { Some(it.code) } else { None })
    }
}

impl Client {
    fn hear(&mut self, outgoing: Outgoing) {
        let message = match outgoing {
            Outgoing::Frame(frame) => ServerMessage::parse(&frame).unwrap(),
            Outgoing::Farewell(failure) => return self.farewell = Some(*failure),
            Outgoing::Elsewhere => return self.sent_elsewhere = true,
        };
        match &message {
            ServerMessage::Welcome(welcome) => self.you = welcome.you,
            ServerMessage::Snapshot(snapshot) => {
                let view = self.view.insert(View::from_snapshot(snapshot).unwrap());
                self.seq = self.seq.max(view.hero(self.you).map_or(0, |hero| hero.last_seq));
            }
            ServerMessage::Diff(diff) => self.view.as_mut().unwrap().apply(diff).unwrap(),
            ServerMessage::Table(table) => self.table = table.clone(),
            _ => {}
        }
        self.heard.push(message);
    }
}
