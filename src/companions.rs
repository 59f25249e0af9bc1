//! Starts a bot as a player's companion. The server crate calls this, as it cannot import the client's bot.

use client::BotClient;
use protocol::Hello;
use transport::Pipe;

pub(crate) fn start(pipe: Pipe, hello: Hello) {
    tokio::spawn(BotClient::play_as_companion(pipe, hello));
}
