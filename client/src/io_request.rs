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
    Platform(PlatformRequest),
    /// Flushes and closes the connection, and stops the in-process server.
    Shutdown,
}

/// Work that needs the player's own machine, so a guest's platform ignores it.
#[derive(Clone, Debug, PartialEq)]
pub enum PlatformRequest {
    OpenTunnel,
    CloseTunnel,
    /// Tests whether this URL leads to the in-process server.
    CheckUrl(String),
    /// Announces the hosted game on the local network.
    Advertise {
        game: String,
        host: String,
    },
    StartBrowsing,
    StopBrowsing,
    ExportRun {
        run: String,
    },
    /// `name` is that of the player's own hero in the run.
    ImportRun {
        path: String,
        name: String,
    },
}
