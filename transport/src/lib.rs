//! What the server and the client both need to carry text frames. Internal: nothing here is a stable API.

mod pipe;
pub mod tls;
pub mod websocket;

pub use pipe::Pipe;
