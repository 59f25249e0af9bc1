//! A bad network: a TCP proxy on loopback that delays bytes, and can be cut.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Line {
    Open,
    /// Clients are heard, but the server's bytes are held back.
    OneWay,
    /// Nothing passes and nothing is closed. As with lost packets, it all arrives once the line is open.
    Silent,
    /// Every connection is closed, and so is each new one.
    Closed,
}

pub(crate) struct Proxy {
    /// `127.0.0.1:PORT`.
    pub address: String,
    shared: Arc<Shared>,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    line: Line,
    sockets: Vec<TcpStream>,
    dropped: bool,
}

impl Proxy {
    pub(crate) fn start(server: &str, round_trip: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Mutex::new(State { line: Line::Open, sockets: Vec::new(), dropped: false });
        let shared = Arc::new(Shared { state, changed: Condvar::new() });
        let proxy = Self { address: listener.local_addr().unwrap().to_string(), shared: shared.clone() };
        let server = server.to_owned();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut state = shared.state.lock().unwrap();
                if state.dropped {
                    return;
                }
                if state.line != Line::Closed
                    && let Ok(far) = TcpStream::connect(&server)
                {
                    carry(&shared, (&near, &far), round_trip / 2, &[Line::Silent]);
                    carry(&shared, (&far, &near), round_trip / 2, &[Line::Silent, Line::OneWay]);
                    state.sockets.extend([near, far]);
                }
            }
        });
        proxy
    }

    pub(crate) fn set(&self, line: Line) {
        let mut state = self.shared.state.lock().unwrap();
        state.line = line;
        if line == Line::Closed {
            state.sockets.drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
        }
        self.shared.changed.notify_all();
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.set(Line::Closed);
        self.shared.state.lock().unwrap().dropped = true;
        // Wakes the listener, so that it ends.
        TcpStream::connect(&self.address).ok();
    }
}

/// Copies one direction of a connection, its end included, except while the line is in one of `stops`.
fn carry(
    shared: &Arc<Shared>,
    (from, to): (&TcpStream, &TcpStream),
    delay: Duration,
    stops: &'static [Line],
) {
    let (mut from, mut to, shared) = (from.try_clone().unwrap(), to.try_clone().unwrap(), shared.clone());
    to.set_nodelay(true).ok();
    let (sender, in_flight) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = [0; 16 * 1024];
        loop {
            let count = from.read(&mut buffer).unwrap_or(0);
            if sender.send((Instant::now() + delay, buffer[..count].to_vec())).is_err() || count == 0 {
                return;
            }
        }
    });
    thread::spawn(move || {
        for (due, bytes) in in_flight {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            drop(
                shared.changed.wait_while(shared.state.lock().unwrap(), |state| stops.contains(&state.line)),
            );
            if to.write_all(&bytes).is_err() {
                break;
            }
        }
        to.shutdown(Shutdown::Write).ok();
    });
}
