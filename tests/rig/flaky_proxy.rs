//! A TCP proxy on loopback that adds latency, and can hold or drop traffic.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProxyMode {
    Open,
    /// Client bytes pass, but the server's bytes are held back.
    HoldReplies,
    /// All bytes are held back until the mode is `Open` again. No connection is closed.
    Blackhole,
    /// Closes all current and new connections.
    Closed,
}

pub(crate) struct Proxy {
    pub address: String,
    shared: Arc<Shared>,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    mode: ProxyMode,
    sockets: Vec<TcpStream>,
    dropped: bool,
}

impl Proxy {
    pub(crate) fn start(server: &str, round_trip: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Mutex::new(State { mode: ProxyMode::Open, sockets: Vec::new(), dropped: false });
        let shared = Arc::new(Shared { state, changed: Condvar::new() });
        let proxy = Self { address: listener.local_addr().unwrap().to_string(), shared: shared.clone() };
        let server = server.to_owned();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut state = shared.state.lock().unwrap();
                if state.dropped {
                    return;
                }
                if state.mode != ProxyMode::Closed
                    && let Ok(upstream) = TcpStream::connect(&server)
                {
                    forward(&shared, (&client, &upstream), round_trip / 2, &[ProxyMode::Blackhole]);
                    forward(
                        &shared,
                        (&upstream, &client),
                        round_trip / 2,
                        &[ProxyMode::Blackhole, ProxyMode::HoldReplies],
                    );
                    state.sockets.extend([client, upstream]);
                }
            }
        });
        proxy
    }

    pub(crate) fn set(&self, mode: ProxyMode) {
        let mut state = self.shared.state.lock().unwrap();
        state.mode = mode;
        if mode == ProxyMode::Closed {
            state.sockets.drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
        }
        self.shared.changed.notify_all();
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.set(ProxyMode::Closed);
        self.shared.state.lock().unwrap().dropped = true;
        // Wakes the listener thread, so that it exits.
        TcpStream::connect(&self.address).ok();
    }
}

/// Copies one direction of a connection, and pauses while the mode is in `paused_in`.
fn forward(
    shared: &Arc<Shared>,
    (from, to): (&TcpStream, &TcpStream),
    delay: Duration,
    paused_in: &'static [ProxyMode],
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
                shared
                    .changed
                    .wait_while(shared.state.lock().unwrap(), |state| paused_in.contains(&state.mode)),
            );
            if to.write_all(&bytes).is_err() {
                break;
            }
        }
        to.shutdown(Shutdown::Write).ok();
    });
}
