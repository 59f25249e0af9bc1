use std::sync::LazyLock;
use std::time::Instant;

use protocol::{Hero, HeroState, Id, View};

use crate::input::{InputContext, Key};
use crate::session::GameState;
use crate::settings::Settings;
use crate::settings::keymap::Command;

static BLANK_HERO: LazyLock<Hero> = LazyLock::new(Hero::default);

/// What every part of the game screen may read.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub game: &'a GameState,
    pub view: &'a View,
    /// `game.me()`, or a blank hero if the player's hero was removed, so that the screen can still say why.
    pub me: &'a Hero,
    pub settings: &'a Settings,
    pub now: Instant,
    /// What a guest saw when they typed. `None` for other players, and for other events.
    pub guest_input: Option<InputContext>,
}

impl<'a> Context<'a> {
    /// `None` until the first view has arrived.
    pub(crate) fn new(game: &'a GameState, settings: &'a Settings, now: Instant) -> Option<Self> {
        let (view, me) = (game.view.as_ref()?, game.me().unwrap_or(&BLANK_HERO));
        Some(Self { game, view, me, settings, now, guest_input: None })
    }

    pub(super) fn with_view(self, view: &'a View) -> Self {
        Self { view, me: view.hero(self.me.id).unwrap_or(self.me), ..self }
    }

    pub(super) fn key(self, command: Command) -> Key {
        self.settings.keys.key_for(command)
    }

    /// The hero whom text calls "you". For a spectator this id matches no hero.
    pub(crate) fn you(self) -> Id {
        if self.game.is_spectator { Id::default() } else { self.me.id }
    }

    pub(super) fn is_away(self) -> bool {
        self.game.has_stand_in || !self.game.is_spectator && self.me.state == HeroState::Away
    }
}
