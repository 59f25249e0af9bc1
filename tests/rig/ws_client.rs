//! Test players that speak the protocol directly over a WebSocket.

use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use protocol::{
    Act, Action, ClientMessage, Failure, Hello, Hero, Id, Refused, ServerMessage, Table, View, Welcome,
};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Error, HandshakeError, Message, WebSocket};

const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) fn hello_with(name: &str, game: &str, change: impl FnOnce(&mut Hello)) -> Hello {
    let mut hello = hello(name, game);
    change(&mut hello);
    hello
}

/// The token derives from `name`, so the same name rejoins as the same hero.
pub(crate) fn hello(name: &str, game: &str) -> Hello {
    let mut hello = Hello::new(name, game);
    hello.token = Some(format!("the-secret-token-that-is-for-{name}"));
    hello
}

pub(crate) struct Socket(WebSocket<TcpStream>);

impl Socket {
    pub(crate) fn open(address: &str) -> Self {
        Self::connect(address, &[]).unwrap()
    }

    pub(crate) fn connect(address: &str, headers: &[(&'static str, &str)]) -> Result<Self, Error> {
        Self::upgrade(TcpStream::connect(address)?, headers)
    }

    pub(crate) fn upgrade(tcp: TcpStream, headers: &[(&'static str, &str)]) -> Result<Self, Error> {
        let mut request = format!("ws://{}/ws", tcp.peer_addr()?).into_client_request()?;
        for &(name, value) in headers {
            request.headers_mut().append(name, value.parse().unwrap());
        }
        tcp.set_nodelay(true)?;
        tcp.set_read_timeout(Some(TIMEOUT))?;
        // Time out writes, or client and server could both block on sending. Unsent data stays queued.
        tcp.set_write_timeout(Some(Duration::from_millis(1)))?;
        match tungstenite::client(request, tcp) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(HandshakeError::Failure(error)) => Err(error),
            Err(HandshakeError::Interrupted(_)) => panic!("the handshake hangs"),
        }
    }

    /// Ignores errors: a lost connection shows at the next `recv`.
    pub(crate) fn send_frame(&mut self, frame: impl Into<Message>) {
        self.0.send(frame.into()).ok();
    }

    pub(crate) fn send(&mut self, message: &ClientMessage) {
        self.send_frame(message.encode());
    }

    /// Sends a Close, and waits for the server's.
    pub(crate) fn close(mut self) {
        self.0.close(None).ok();
        while self.recv_frame().is_some() {}
    }

    /// `None` once the connection has ended.
    pub(crate) fn recv(&mut self) -> Option<ServerMessage> {
        self.recv_frame().map(|frame| ServerMessage::parse(&frame).unwrap())
    }

    pub(crate) fn recv_frame(&mut self) -> Option<String> {
        let start = Instant::now();
        while start.elapsed() < TIMEOUT {
            self.0.flush().ok();
            match self.0.read() {
                Ok(Message::Text(frame)) => return Some(frame.to_string()),
                Ok(_) => {}
                Err(Error::Io(error)) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {}
                Err(_) => return None,
            }
        }
        panic!("the server has said nothing for {TIMEOUT:?}");
    }

    /// `Err(None)` if the connection ended with no error message.
    pub(crate) fn join(mut self, hello: Hello) -> Result<Player, Option<Failure>> {
        self.send(&ClientMessage::Hello(Box::new(hello)));
        let welcome = match self.recv().ok_or(None)? {
            ServerMessage::Welcome(welcome) => welcome,
            ServerMessage::Error(failure) => return Err(Some(failure)),
            other => panic!("hello was answered with {other:?}"),
        };
        let ServerMessage::Snapshot(snapshot) = self.recv().ok_or(None)? else { panic!("no snapshot") };
        let view = View::from_snapshot(&snapshot).unwrap();
        let seq = view.hero(welcome.you).unwrap().last_seq;
        Ok(Player { socket: self, you: welcome.you, welcome, view, table: Table::default(), seq })
    }
}

/// Asserts that the server rejects `hello`, and returns the reason.
pub(crate) fn rejection(address: &str, hello: Hello) -> Failure {
    Socket::open(address).join(hello).err().expect("the hello was welcomed").expect("no reason was given")
}

pub(crate) struct Player {
    pub socket: Socket,
    pub you: Id,
    pub welcome: Welcome,
    pub view: View,
    pub table: Table,
    /// The `seq` of the last act sent.
    pub seq: u64,
}

impl Player {
    pub(crate) fn join(address: &str, name: &str, game: &str) -> Self {
        Self::join_with(address, hello(name, game))
    }

    pub(crate) fn join_with(address: &str, hello: Hello) -> Self {
        Socket::open(address).join(hello).unwrap()
    }

    pub(crate) fn hero(&self) -> &Hero {
        self.view.hero(self.you).unwrap()
    }

    /// Receives a message, and updates `self.view` and `self.table`. `None` once disconnected.
    pub(crate) fn recv(&mut self) -> Option<ServerMessage> {
        let message = self.socket.recv()?;
        match &message {
            ServerMessage::Snapshot(snapshot) => self.view = View::from_snapshot(snapshot).unwrap(),
            ServerMessage::Diff(diff) => self.view.apply(diff).unwrap(),
            ServerMessage::Table(table) => self.table = table.clone(),
            _ => {}
        }
        Some(message)
    }

    pub(crate) fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        while !condition(self) {
            if let ServerMessage::Refused(refused) = self.recv().expect("the connection ended") {
                panic!("{refused:?}");
            }
        }
    }

    pub(crate) fn next_error(&mut self) -> Failure {
        loop {
            if let ServerMessage::Error(failure) = self.recv().expect("the connection ended") {
                return failure;
            }
        }
    }

    /// Sends the action without waiting for the server's answer.
    pub(crate) fn send_act(&mut self, action: Action) {
        self.seq += 1;
        self.socket.send(&ClientMessage::Act(Act::new(self.seq, action)));
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.send_act(action);
        self.wait_until(|player| player.hero().last_seq == player.seq);
    }

    /// Sends `count` waits and a Close without reading any answer, and checks that `friend` sees them all.
    pub(crate) fn assert_last_acts_are_played(mut self, count: u64, friend: &mut Self) {
        (0..count).for_each(|_| self.send_act(Action::Wait));
        self.socket.close();
        friend.wait_until(|friend| friend.table.offline.contains(&self.you));
        assert_eq!(friend.view.hero(self.you).unwrap().last_seq, self.seq);
    }

    /// Waits for the answer to the last act that was sent.
    pub(crate) fn wait_for_ack(&mut self) -> Result<(), Refused> {
        while self.hero().last_seq < self.seq {
            if let ServerMessage::Refused(refused) = self.recv().expect("the connection ended") {
                return Err(refused);
            }
        }
        Ok(())
    }

    /// Waits for the server to echo the message.
    pub(crate) fn chat(&mut self, text: &str) {
        self.socket.send(&ClientMessage::Chat { text: text.into() });
        loop {
            match self.recv().expect("the connection ended") {
                ServerMessage::Chat(_) => return,
                ServerMessage::Error(failure) => panic!("{failure}"),
                _ => {}
            }
        }
    }
}
