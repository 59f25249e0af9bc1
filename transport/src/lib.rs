//! What the server and the client both need to carry text frames. Internal: nothing here is a stable API.

mod pipe;
pub mod tls;
mod websocket_close;

pub use pipe::Pipe;
pub use websocket_close::{close_code, close_handshake};
