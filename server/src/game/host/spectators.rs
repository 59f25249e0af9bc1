//! Spectators: connections that hear all that players do, and can only talk.

use std::time::{Duration, Instant};

use protocol::{ClientMessage, ErrorCode, Failure, Id, Ranking, RefusalCode, ServerMessage, limits};

use super::JoinRequest;
use super::connections::{ConnectionId, Links};
use super::open_game::{Session, line_of_chat};
use super::outbox::Outgoing;
use crate::limits::rate::{Meter, Rate};

/// Far below a player's, since anyone may watch an open game and every line reaches the party.
const MESSAGES: Rate = Rate { count: 10, period: Duration::from_secs(20) };
const ONLY_WATCHING: &str = "You are only watching.";

pub(super) struct Spectator {
    pub name: String,
    /// The outbox's horizon when the welcome was posted.
    pub welcomed: u64,
    meter: Meter,
}

impl Links {
    /// Answers all but what a spectator may do, and passes that on.
    pub(super) fn screen_spectator(
        &mut self,
        link: ConnectionId,
        message: Result<ClientMessage, String>,
        now: Instant,
    ) -> Option<ClientMessage> {
        let in_time = self.spectators.get_mut(&link)?.meter.try_charge(MESSAGES, now);
        match message {
            Ok(ClientMessage::Act(act)) => self.refuse(link, act.seq, RefusalCode::BadAction, ONLY_WATCHING),
            Ok(message @ (ClientMessage::Chat { .. } | ClientMessage::Sync)) if in_time => {
                return Some(message);
            }
            Ok(ClientMessage::Chat { .. } | ClientMessage::Sync) => {
                self.complain(link, ErrorCode::RateLimited, "Spectators can say a line every two seconds.")
            }
            Ok(_) => self.complain(link, ErrorCode::NotAllowed, ONLY_WATCHING),
            Err(why) => self.complain(link, ErrorCode::BadMessage, why),
        }
        None
    }
}

impl Session {
    /// For a visitor who has the game's invite code, if it has one.
    pub(super) fn admit_spectator(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        visitor: JoinRequest,
    ) -> Result<(), Failure> {
        let (roster, record) = (&self.run.roster, &self.run.score);
        if roster.locked {
            return Err(locked());
        }
        if links.spectators.len() >= limits::SPECTATORS {
            let why = format!("This game has {} spectators already.", limits::SPECTATORS);
            return Err(Failure::new(ErrorCode::GameFull, why));
        }
        if record.ranking == Ranking::Daily && record.began >= visitor.today && roster.invite.is_none() {
            let why = "That would give today's dungeon away. It can be watched after midnight, UTC.";
            return Err(Failure::new(ErrorCode::NotAllowed, why));
        }
        let (name, welcomed) = (visitor.hello.name.clone(), links.outbox.horizon());
        links.newcomers.remove(&link);
        links.spectators.insert(link, Spectator { name, welcomed, meter: Meter::default() });
        self.greet(links, link, visitor, Id::default());
        Ok(())
    }

    pub(super) fn hear_spectator(&mut self, links: &mut Links, link: ConnectionId, message: ClientMessage) {
        let Some(Spectator { name, .. }) = links.spectators.get(&link) else { return };
        let ClientMessage::Chat { text } = message else {
            return links.tell(link, Outgoing::Frame(self.recorder.snapshot()));
        };
        match line_of_chat(name, &text) {
            Ok(mut chat) => {
                chat.spectator = true;
                links.say_to_all(ServerMessage::Chat(chat));
            }
            Err(why) => links.complain(link, ErrorCode::BadMessage, why),
        }
    }

    /// Locking a game is how its owner is rid of an audience.
    pub(super) fn review_gallery(&self, links: &mut Links) {
        while let Some((&link, _)) = links.spectators.first_key_value().filter(|_| self.run.roster.locked) {
            links.dismiss(link, locked());
        }
    }
}

fn locked() -> Failure {
    Failure::new(ErrorCode::GameFull, "This game is locked, to spectators too.")
}
