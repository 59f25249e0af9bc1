use protocol::{Action, ClientMessage, Dir, Hero, Pos, ServerMessage, Status};

use super::*;

impl Player {
    fn companion(&self) -> &Hero {
        self.view.hero(self.table.companions[0]).unwrap()
    }

    fn request_companion(&mut self, message: &ClientMessage) {
        let before = self.table.companions.len();
        self.socket.send(message);
        self.wait_until(|player| player.table.companions.len() > before);
    }

    /// Walks east, and waits for the first companion to catch up.
    fn lead_east(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.act(Action::step(Dir::E)));
        self.wait_until(|player| {
            !player.table.companions.is_empty() && player.companion().x + 2 >= player.hero().x
        });
    }
}

const ADD: ClientMessage = ClientMessage::AddCompanion { class: None };

#[test]
fn a_companion_follows_comes_back_after_a_kill_and_takes_the_stairs() {
    let mut server = Server::start(Some(STAIRS_ROOM), &[]);
    let mut ada = server.join("Ada", "crypt");
    ada.request_companion(&ADD);
    ada.lead_east(4);
    server.restart();
    let mut ada = server.join("Ada", "crypt");
    ada.lead_east(5);
    ada.act(Action::step(Dir::S));
    ada.act(Action::Descend);
    let before = ada.companion().last_seq;
    ada.wait_until(|ada| ada.view.status == Status::Victory);
    assert!(ada.companion().last_seq > before, "the companion did not accept the stairs");
}

#[test]
fn companions_bypass_the_password_and_address_limit_and_one_answers_a_ping() {
    let server =
        Server::start(Some(STAIRS_ROOM), &["--password", "sesame", "--max-connections-per-address", "1"]);
    let mut hello = hello("Ada", "crypt");
    hello.password = Some("sesame".into());
    let mut ada = server.join_with(hello);
    (0..2).for_each(|_| ada.request_companion(&ADD));
    (0..8).for_each(|_| ada.act(Action::step(Dir::E)));
    ada.wait_until(|ada| ada.view.heroes().all(|hero| hero.x >= 6));

    let at = Pos::new(1, 1);
    ada.socket.send(&ClientMessage::Ping { at });
    let mut printed = Vec::new();
    while !ada.view.heroes().any(|hero| hero.pos() == at) {
        if let ServerMessage::Chat(chat) = ada.recv().unwrap() {
            printed.push(chat.text);
        }
    }
    assert_eq!(printed, ["On my way."]);
}

#[test]
fn a_stand_in_plays_for_a_friend_who_has_quit_until_they_return() {
    let server = Server::start(Some(STAIRS_ROOM), &[]);
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
    bo.request_companion(&ClientMessage::StandIn);
    drop(bo);
    ada.lead_east(8);
    let mut bo = server.join("Bo", "crypt");
    bo.act(Action::Wait);
    ada.wait_until(|ada| ada.table.companions.is_empty());
    assert!(bo.hero().x >= 7);
}
