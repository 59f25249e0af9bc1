//! Starts a companion bot for the server, which cannot depend on the client crate itself.

use client::BotClient;
use protocol::Hello;
use transport::Pipe;

pub(crate) fn start(pipe: Pipe, hello: Hello) {
    tokio::spawn(BotClient::play_as_companion(pipe, hello));
}
