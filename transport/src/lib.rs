//! What the server and the client both need to carry text frames. Internal: nothing here is a stable API.

mod pipe;
mod read_error_close_code;
pub mod tls;

pub use pipe::Pipe;
pub use read_error_close_code::close_code;
