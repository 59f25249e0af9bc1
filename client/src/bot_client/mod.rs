//! Plays a hero with a [`Bot`] over a [`GameSession`]. All I/O is in `run`.

mod pace;
mod ping_replies;
mod run;

use std::time::{Duration, Instant};

pub use pace::Pace;
use protocol::{Action, ClientMessage, Hello, Hero, HeroState, Id, Ping, RefusalCode, Status, View};
pub use run::Milestone;
use tactics::{Bot, PlayStyle};

use crate::event::Event;
use crate::session::{GameSession, SessionEvent};

/// How often an idle bot is polled again. It may be making way for a friend, which takes a few polls.
const MAX_IDLE_POLLS: u32 = 5;
const POLL_INTERVAL: Duration = Duration::from_millis(150);
/// After this long with no change, the bot is told to stop waiting for its friends.
const NUDGE_AFTER: Duration = Duration::from_secs(3);
/// The pause after the server refuses an act because it cannot save.
const RETRY_DELAY: Duration = Duration::from_millis(500);
const MIN_CHAT_INTERVAL: Duration = Duration::from_millis(500);

pub struct BotClient {
    pub(crate) session: GameSession,
    style: PlayStyle,
    pace: Pace,
    is_companion: bool,
    /// `None` until the server has said which hero to play.
    bot: Option<Bot>,
    wait: Option<Wait>,
    last_act: Option<Instant>,
    last_chat: Option<Instant>,
}

/// Schedules polls of the bot since the game last changed. Dropped when the bot acts or has nothing to do.
struct Wait {
    since: Instant,
    next_poll: Instant,
    polls: u32,
    nudged: bool,
}

impl Wait {
    fn starting(at: Instant) -> Self {
        Self { since: at, next_poll: at, polls: 0, nudged: false }
    }
}

impl BotClient {
    pub(crate) fn new(hello: Hello, style: PlayStyle, pace: Pace) -> Self {
        let (bot, wait, last_act, last_chat) = Default::default();
        Self {
            session: GameSession::new(hello),
            style,
            pace,
            is_companion: false,
            bot,
            wait,
            last_act,
            last_chat,
        }
    }

    pub(crate) fn companion(hello: Hello) -> Self {
        Self {
            is_companion: true,
            ..Self::new(
                hello,
                PlayStyle::Careful,
                Pace::from_steps_per_second(Pace::DEFAULT_STEPS_PER_SECOND),
            )
        }
    }

    /// The bot acts only on `Tick`, so that it answers a burst of frames once.
    pub(crate) fn update(&mut self, event: Event, now: Instant) {
        match event {
            Event::Connected(_) => self.session.handle_connected(),
            Event::Disconnected(reason) => self.session.handle_disconnected(reason, now),
            Event::Received(frame) => {
                let party = (self.humans(), self.companions());
                self.session
                    .handle_frame(&frame, now)
                    .into_iter()
                    .for_each(|event| self.handle_session_event(event, now));
                // A held act was chosen before the hero lost their turn, so it is out of date.
                if self.session.state().held_act().is_some() {
                    self.session.send(&ClientMessage::Cancel);
                }
                if (self.humans(), self.companions()) != party {
                    self.wait = Some(Wait::starting(now));
                }
            }
            Event::Tick => {
                self.session.tick(now);
                if self.next_poll().is_some_and(|due| due <= now) {
                    self.poll_bot(now);
                }
            }
            Event::Terminate if self.session.me().is_some_and(|me| me.state == HeroState::Standing) => {
                self.session.send(&ClientMessage::Leave);
            }
            Event::Terminate | Event::Input(_) | Event::Hosting(_) => {}
        }
    }

    /// `None` if only a frame from the server can give the bot something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.session.deadline().or_else(|| self.next_poll())
    }

    /// The human players' heroes that a companion follows. `None` if this bot is not a companion.
    fn humans(&self) -> Option<Vec<Id>> {
        // Before the first `Table` arrives, other companions cannot be told from humans.
        let present = |hero: &&Hero| hero.state != HeroState::Away && self.session.state().table().is_some();
        self.is_companion
            .then(|| self.session.state().human_heroes().filter(present).map(|hero| hero.id).collect())
    }

    fn companions(&self) -> Vec<Id> {
        self.session.state().companions().map(|hero| hero.id).collect()
    }

    fn handle_session_event(&mut self, event: SessionEvent, now: Instant) {
        if let Some(me) = self.session.me() {
            self.bot.get_or_insert_with(|| Bot::new(me.id, self.style));
        }
        let mut start = now;
        match event {
            SessionEvent::ViewChanged { .. } => {}
            SessionEvent::Refused(refused) => match refused.code {
                RefusalCode::Stale | RefusalCode::Paused | RefusalCode::Cancelled => {}
                RefusalCode::RateLimited => self.pace.slow_down(),
                RefusalCode::Unavailable => start += RETRY_DELAY,
                _ => self.bot.iter_mut().for_each(Bot::handle_refusal),
            },
            SessionEvent::Ping(ping) => self.handle_ping(&ping, now),
            SessionEvent::ActDone(_)
            | SessionEvent::Chat(_)
            | SessionEvent::ActHeld(_)
            | SessionEvent::PatienceChanged(_)
            | SessionEvent::PersonalCode(_)
            | SessionEvent::Error(_) => {
                return;
            }
        }
        self.wait = Some(Wait::starting(start));
    }

    fn handle_ping(&mut self, ping: &Ping, now: Instant) {
        let (Some(view), Some(me), Some(bot)) = (self.session.view(), self.session.me(), &mut self.bot)
        else {
            return;
        };
        if ping.by == me.id {
            return;
        }
        bot.handle_ping(view, ping.at);
        // Every companion reacts to the ping, but only the nearest standing one replies.
        let companions = self.session.state().companions();
        let speaker = companions
            .min_by_key(|hero| (hero.state != HeroState::Standing, hero.pos().distance_squared(ping.at)));
        if speaker.is_some_and(|hero| hero.id == me.id)
            && self.last_chat.is_none_or(|at| at + MIN_CHAT_INTERVAL <= now)
        {
            let prefix = if self.session.state().has_stand_in { "(stand-in) " } else { "" };
            let text = format!("{prefix}{}", ping_replies::to_ping(view, me, ping));
            self.session.send(&ClientMessage::Chat { text });
            self.last_chat = Some(now);
        }
    }

    fn next_poll(&self) -> Option<Instant> {
        let (view, me, wait) = (self.session.view()?, self.session.me()?, self.wait.as_ref()?);
        let live = self.session.is_live() && view.status == Status::Playing && view.party.paused_by.is_none();
        let unwatched = self.humans().is_some_and(|humans| humans.is_empty());
        if !live || unwatched || self.session.pending_acts().next().is_some() {
            return None;
        }
        Some(self.last_act.map_or(wait.next_poll, |at| wait.next_poll.max(at + self.act_interval(view, me))))
    }

    /// The minimum time between two acts in the current situation.
    fn act_interval(&self, view: &View, me: &Hero) -> Duration {
        let friends = || {
            self.session
                .state()
                .human_heroes()
                .filter(|hero| hero.id != me.id && hero.state == HeroState::Standing)
        };
        if is_called_to_stairs(view, me)
            || me.fight.is_some() && friends().any(|friend| friend.fight == me.fight)
        {
            return self.pace.fastest();
        }
        if me.danger {
            return self.pace.in_danger();
        }
        // Among bots that are not companions, the hero with the lowest id leads.
        let leaders = friends().filter(|friend| self.is_companion || friend.id < me.id);
        self.pace.when_behind_by(leaders.map(|leader| leader.pos().steps_to(me.pos())).min().unwrap_or(0))
    }

    fn poll_bot(&mut self, now: Instant) {
        let (humans, companions) = (self.humans(), self.companions());
        let Some(mut wait) = self.wait.take() else { return };
        let (Some(view), Some(me), Some(bot)) = (self.session.view(), self.session.me(), &mut self.bot)
        else {
            return;
        };
        if me.state == HeroState::Away {
            self.session.send(&ClientMessage::Resume);
            self.last_act = Some(now);
            return;
        }
        humans.into_iter().for_each(|humans| bot.become_companion_of(humans));
        bot.set_companions(companions);
        if !wait.nudged && wait.since + NUDGE_AFTER <= now {
            bot.stop_waiting();
            (wait.nudged, wait.polls) = (true, 0);
        }
        // Agreeing to take the stairs costs no game time, so a companion agrees even out of turn.
        let yes = (self.is_companion && is_called_to_stairs(view, me)).then_some(Action::Descend);
        if let Some(action) = yes.or_else(|| bot.choose(view)) {
            self.session.send_act(action);
            self.last_act = Some(now);
        } else if me.ready && me.state == HeroState::Standing && (wait.polls < MAX_IDLE_POLLS || !wait.nudged)
        {
            wait.next_poll =
                if wait.polls < MAX_IDLE_POLLS { now + POLL_INTERVAL } else { wait.since + NUDGE_AFTER };
            self.wait = Some(Wait { polls: wait.polls + 1, ..wait });
        }
    }
}

fn is_called_to_stairs(view: &View, me: &Hero) -> bool {
    me.state == HeroState::Standing
        && view.party.call.as_ref().is_some_and(|call| !call.accepted.contains(&me.id))
}
