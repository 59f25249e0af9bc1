//! The screen on which the game is played.

mod aiming;
mod auto_move;
mod controls;
mod dispatch;
mod lag;
mod log;
mod menus;
mod nearby;
mod overlay;
mod panels;
mod prediction;
mod quick_slots;
mod rematch;
mod server_events;
mod text;
mod tips;
mod turn_alert;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use auto_move::Autopilot;
use controls::mouse::Spot;
use controls::repeat_guard::RepeatGuard;
use controls::stale_input::Hindsight;
use lag::Lag;
use log::{Log, Tone};
use menus::Choice;
use menus::invite::UrlPrompt;
use overlay::chat::Chat;
use overlay::cursor::Cursor;
use protocol::{ErrorCode, Failure, Hero, Id, Pos, Status, View};
use quick_slots::QuickSlots;
pub(crate) use rematch::Rematch;
pub(crate) use text::describe::the;
use turn_alert::Summons;

use crate::event::{Event, HostingInfo};
use crate::input::Key;
use crate::profile::SavedRun;
use crate::scene::animations::Animations;
use crate::screens::help::HelpScreen;
use crate::screens::options::OptionsScreen;
use crate::session::{GameSession, JoinTarget};
use crate::settings::Settings;
use crate::settings::keymap::Command;
use crate::sound::Sound;
use crate::ui::{HitMap, Menu};

/// How often a countdown is drawn.
const TICK: Duration = Duration::from_millis(500);

/// Why the play screen closes.
#[derive(Clone)]
pub(crate) enum Ending {
    TurnedAway(Failure),
    Again,
    /// A spectator wants a hero.
    TakePart,
    Title,
    Quit,
}

/// What the person at the screen has to do with the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Player,
    Spectator,
    /// It is a recording, so nothing opens by itself.
    Viewer,
}

enum Overlay {
    Chat,
    /// Scrolled back by so many lines.
    History(Cell<usize>),
    Help(HelpScreen),
    Overview,
    Options(OptionsScreen),
    Menu(Menu<Choice>),
    /// Unlike other menus, it follows the view.
    Hearth(Menu<Choice>),
    Cursor(Cursor),
    PublicUrl(UrlPrompt),
}

pub(crate) struct GameScreen {
    pub session: GameSession,
    pub target: JoinTarget,
    pub settings: Settings,
    /// The tips that this player has had, by name.
    pub tips_seen: BTreeSet<String>,
    /// Those that have not been taken yet.
    pub sounds: BTreeSet<Sound>,
    pub part: Part,
    pub hindsight: Hindsight,
    /// Where friends reach this machine from outside.
    pub public_url: Option<String>,
    /// The player has no file of their own that keeps their token, so they are told of their personal link.
    pub offers_personal_link: bool,
    personal_code: Option<String>,
    mutes_spectators: bool,
    /// To be arranged as soon as the game is joined.
    pub rematch: Option<Rematch>,
    /// Where friends reach this machine, while it hosts.
    hosting: Option<HostingInfo>,
    overlay: Option<Overlay>,
    log: Log,
    repeat: RepeatGuard,
    animations: Animations,
    /// The cell that the last key would have stepped onto, and the name of the harm there.
    warning: Option<(Pos, String)>,
    /// Whom the player last aimed at.
    last_foe: Option<Id>,
    /// The choice of class opens by itself once, as soon as nothing else is open.
    class_offer_due: bool,
    last_sign_of_life: Option<Instant>,
    autopilot: Autopilot,
    /// Why an outing has stopped. It stays in the banner until the next key.
    notice: Option<String>,
    last_command: Option<Command>,
    chat: Chat,
    quick: QuickSlots,
    tip: Option<tips::Showing>,
    lag: Lag,
    summons: Summons,
    spots: HitMap<Spot>,
    hover: Option<Spot>,
    /// The time of the latest event.
    now: Instant,
    /// Whether the end of the run, or of the link, has been put on the screen.
    end_shown: bool,
}

impl GameScreen {
    pub(crate) fn new(session: GameSession, target: JoinTarget, settings: Settings) -> Self {
        Self {
            part: if target.hello.spectate { Part::Spectator } else { Part::Player },
            session,
            target,
            settings,
            tips_seen: BTreeSet::new(),
            sounds: BTreeSet::new(),
            hindsight: Hindsight::default(),
            public_url: None,
            offers_personal_link: false,
            personal_code: None,
            mutes_spectators: false,
            rematch: None,
            hosting: None,
            overlay: None,
            log: Log::default(),
            repeat: RepeatGuard::default(),
            animations: Animations::default(),
            warning: None,
            last_foe: None,
            class_offer_due: false,
            last_sign_of_life: None,
            autopilot: Autopilot::default(),
            notice: None,
            last_command: None,
            chat: Chat::default(),
            quick: QuickSlots::default(),
            tip: None,
            lag: Lag::default(),
            summons: Summons::default(),
            spots: HitMap::default(),
            hover: None,
            now: Instant::now(),
            end_shown: false,
        }
    }

    pub(crate) fn update(&mut self, event: Event, now: Instant) -> Option<Ending> {
        let heard = matches!(event, Event::Received(_));
        self.now = now;
        match event {
            Event::Input(typed) => {
                if let Some(ending) = self.typed(typed) {
                    return Some(ending);
                }
            }
            Event::Terminate => return self.choose(Choice::Close(Ending::Quit)),
            // The app answers this, since it chooses the token by what the server has proved.
            Event::Connected(_) => {}
            Event::Received(frame) => self.hear(&frame, now),
            Event::Disconnected(why) => self.session.handle_disconnected(why, now),
            Event::Tick => self.session.tick(now),
            Event::Hosting(Ok(hosting)) => {
                (self.hosting, self.target.port) = (Some(hosting), Some(hosting.address.port()))
            }
            Event::Hosting(Err(why)) => {
                return Some(Ending::TurnedAway(Failure::new(ErrorCode::Unavailable, why)));
            }
        }
        // A step is never sent on hearing, since it would claim to have seen what is not yet drawn.
        if !heard {
            self.carry_on();
        }
        self.lag.follow(&self.session, heard, now);
        if self.part == Part::Player && self.summons.follow(&self.session, now) && self.settings.bell {
            self.sounds.insert(Sound::Bell);
        }
        self.follow_tips();
        self.open_what_is_due()
    }

    fn open_what_is_due(&mut self) -> Option<Ending> {
        let over = self.session.view().is_some_and(|view| view.status != Status::Playing);
        match self.session.failure() {
            Some(failure) if self.session.view().is_none() => {
                return Some(Ending::TurnedAway(failure.clone()));
            }
            _ if self.part == Part::Viewer => {}
            // The rest of a sentence must not be taken for choices from the menu.
            _ if self.is_chatting() => {}
            failure if !self.end_shown && (over || failure.is_some()) => {
                self.end_shown = true;
                self.repeat.arm();
                self.overlay = Some(Overlay::Menu(menus::game(self)));
            }
            _ if self.class_offer_due && self.overlay.is_none() => {
                self.class_offer_due = false;
                return self.choose(Choice::Classes);
            }
            _ => {}
        }
        None
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let counting = self.session.state().table.as_ref().is_some_and(|(table, _)| {
            table.stairs_ms.is_some() || table.awaited.iter().any(|clock| clock.ms.is_some())
        });
        let moving = self
            .session
            .view()
            .and_then(|view| self.animations.deadline(view, self.settings.reduced_motion, now));
        let slow = self.lag.answer_due().filter(|&due| due > now);
        [
            self.session.deadline(),
            counting.then(|| now + TICK),
            slow,
            moving,
            self.autopilot.deadline(),
            self.summons.deadline(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    pub(crate) fn is_chatting(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Chat))
    }

    pub(crate) fn warn(&mut self, text: String) {
        self.log.add(Tone::Bad, text);
    }

    /// With the game's name and invite code as the server has them, once it has said.
    pub(crate) fn settled_visit(&self) -> JoinTarget {
        let mut visit = self.target.clone();
        if let Some(welcome) = self.session.welcome() {
            visit.hello.game.clone_from(&welcome.game);
            visit.hello.invite =
                welcome.invite.clone().or(visit.hello.invite).filter(|code| !code.is_empty());
        }
        visit
    }

    pub(crate) fn as_saved(&self) -> Option<SavedRun> {
        let view = self.session.view().filter(|_| self.part == Part::Player)?;
        let JoinTarget { server: place, hello, port, player_id } = self.settled_visit();
        Some(SavedRun {
            run: self.session.run_id()?.to_owned(),
            server: place,
            game: hello.game,
            name: hello.name,
            invite: hello.invite,
            port,
            player_id,
            depth: view.depth,
            party: view.heroes().map(|hero| hero.name.to_string()).collect(),
        })
    }

    /// What to leave on the terminal.
    pub(crate) fn parting_words(&self, way_back: &str) -> Option<String> {
        let view = self.session.view().filter(|_| self.part == Part::Player)?;
        Some(match (view.status, self.session.failure()) {
            (Status::Victory, _) => "Victory. The fire is home.".into(),
            (Status::Defeat, _) => format!("The torch went out on floor {}.", view.depth),
            (_, Some(failure)) => failure.message.clone(),
            _ => format!("Your run is saved on floor {}. To go on, {way_back}.", view.depth),
        })
    }

    fn key(&self, command: Command) -> Key {
        self.settings.keys.key_for(command)
    }

    /// The view, and the player's hero in it.
    fn seat(&self) -> Option<(&View, &Hero)> {
        self.session.view().zip(self.session.me())
    }

    /// The hero to call "you": no one, for those who only watch.
    fn you(&self) -> Id {
        self.session.me().filter(|_| self.part == Part::Player).map(|me| me.id).unwrap_or_default()
    }
}
