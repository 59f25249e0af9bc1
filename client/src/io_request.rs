use crate::address::ServerLocation;

/// The I/O that a session or the app asks its owner to perform. A session makes only the first three.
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
