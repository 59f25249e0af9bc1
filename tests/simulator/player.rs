//! A simulated player who sends random, mostly sensible input to a real `GameSession`.

use client::{GameSession, ServerLocation};
use protocol::{Action, ClientMessage, Dir, Hello, HeroState, Monster, Pos, View};
use server::host::ConnectionId;

use super::rng::SimRng;

pub(super) const GAME: &str = "crypt";
pub(super) const STAIRS: Pos = Pos::new(3, 1);

pub(super) struct Player {
    /// Players with the same `person` share a token, like one person on two devices.
    pub person: u32,
    pub session: GameSession,
    pub conn: Option<ConnectionId>,
    seeks_stairs: bool,
}

impl Player {
    pub(super) fn new(person: u32, seeks_stairs: bool) -> Self {
        let mut hello = Hello::new(format!("Hero {person}"), GAME);
        hello.token = Some(format!("the secret token of person {person}"));
        Self { person, session: GameSession::new(ServerLocation::Local, hello), conn: None, seeks_stairs }
    }

    pub(super) fn duplicate(&self) -> Self {
        Self::new(self.person, self.seeks_stairs)
    }

    pub(super) fn play(&mut self, rng: &mut SimRng) {
        let (Some(view), Some(me)) = (self.session.view(), self.session.me()) else { return };
        let message = match rng.range(0..200) {
            ..150 if view.party.paused_by.is_some() => ClientMessage::Unpause,
            ..100 if me.state == HeroState::Away => ClientMessage::Resume,
            ..160 if me.state == HeroState::Away => ClientMessage::Regroup,
            0..8 => ClientMessage::Cancel,
            8..11 => ClientMessage::Leave,
            11..13 => ClientMessage::Pause,
            13..17 => ClientMessage::Sync,
            17..21 => ClientMessage::Alive,
            21..24 => ClientMessage::Chat { text: "behind you".into() },
            24 => ClientMessage::Remove { hero: rng.pick(view.heroes()).unwrap().id },
            _ => {
                let action = self.choose(view, rng);
                self.session.send_act(action);
                return;
            }
        };
        self.session.send(&message);
    }

    fn choose(&self, view: &View, rng: &mut SimRng) -> Action {
        let me = self.session.me().unwrap();
        let friend = rng.pick(view.heroes()).unwrap();
        let item = rng.pick(view.pack(me.id)).map(|item| item.id);
        let nearest_monster =
            view.monsters().map(Monster::pos).min_by_key(|&pos| me.pos().distance_squared(pos));
        let goal = if self.seeks_stairs { Some(STAIRS) } else { nearest_monster };
        match (rng.range(0..100), item) {
            (..50, _) if friend.state == HeroState::Down => Action::Lift { target: friend.id },
            (..60, _) if self.seeks_stairs && me.pos() == STAIRS => Action::Descend,
            (..15, _) if view.party.call.is_some() => Action::Stay,
            (..40, None) if view.items().any(|item| item.x.zip(item.y) == Some(me.pos().into())) => {
                Action::PickUp { item: None }
            }
            (..5, Some(item)) => Action::Use { item },
            (..10, Some(item)) => Action::Give { item, to: friend.id },
            (..15, Some(item)) => Action::Drop { item },
            (..30, _) => Action::Wait,
            (roll, _) => {
                let towards = goal.and_then(|goal| me.pos().dir_to(goal)).filter(|_| roll >= 45);
                let dir = towards.or_else(|| rng.pick(Dir::ALL)).unwrap();
                Action::Move { dir, from: rng.percent(50).then(|| me.pos()), target: None }
            }
        }
    }
}
