//! What the server and the client both need to carry text frames. Internal: nothing here is a stable API.

mod close_code;
mod pipe;
pub mod tls;

pub use close_code::close_code;
pub use pipe::Pipe;
