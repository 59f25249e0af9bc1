//! The server's way to start a companion, which is the client's business.

use client::BotClient;
use protocol::Hello;
use transport::Pipe;

pub(crate) fn start(pipe: Pipe, hello: Hello) {
    tokio::spawn(BotClient::play_as_companion(pipe, hello));
}
