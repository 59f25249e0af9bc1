use crate::address::ServerLocation;

/// I/O that the app or a `GameSession` asks for. A session asks only to connect, send or disconnect.
#[derive(Debug, PartialEq)]
pub enum IoRequest {
    /// Closes any open connection first.
    Connect(ServerLocation),
    Send(String),
    Disconnect,
    StartHosting(u16),
    Export {
        name: String,
        file: Vec<u8>,
    },
    /// Flushes and closes the connection, and stops the in-process server.
    Shutdown,
}
