//! The server's way to start a companion, which is the client's business.

use client::Pilot;
use protocol::Hello;

pub(crate) fn start(server::Pipe { outgoing, incoming }: server::Pipe, hello: Hello) {
    tokio::spawn(Pilot::keep_company(client::Pipe { outgoing, incoming }, hello));
}
