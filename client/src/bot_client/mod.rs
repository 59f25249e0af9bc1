//! A bot on a [`GameSession`]. Like the link, it has no socket and no clock of its own.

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

/// A bot that sits still may be making way for a friend, which it does for so many asks at most.
const ASKS: u32 = 5;
const BETWEEN_ASKS: Duration = Duration::from_millis(150);
/// With no news for this long, whoever it waits for is not coming.
const QUIET: Duration = Duration::from_secs(3);
/// How long it leaves a server that cannot save, and how often it speaks at most.
const BREATH: Duration = Duration::from_millis(500);

pub struct BotClient {
    pub(crate) session: GameSession,
    style: PlayStyle,
    pace: Pace,
    is_companion: bool,
    /// Made when it learns which hero is its own.
    bot: Option<Bot>,
    lull: Option<Lull>,
    last_act: Option<Instant>,
    last_words: Option<Instant>,
}

/// The time since the last news, for as long as there may be something to do about it.
struct Lull {
    since: Instant,
    next_ask: Instant,
    asks: u32,
    nudged: bool,
}

impl Lull {
    fn starting(at: Instant) -> Self {
        Self { since: at, next_ask: at, asks: 0, nudged: false }
    }
}

impl BotClient {
    /// A player like any other.
    pub(crate) fn new(hello: Hello, style: PlayStyle, pace: Pace) -> Self {
        let (bot, lull, last_act, last_words) = Default::default();
        Self {
            session: GameSession::new(hello),
            style,
            pace,
            is_companion: false,
            bot,
            lull,
            last_act,
            last_words,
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

    /// It acts only on `Wake`, so that a burst of news gets one answer.
    pub(crate) fn update(&mut self, event: Event, now: Instant) {
        match event {
            Event::Connected(_) => self.session.handle_connected(),
            Event::Disconnected(why) => self.session.handle_disconnected(why, now),
            Event::Received(frame) => {
                let company = (self.people(), self.companions());
                self.session.handle_frame(&frame, now).into_iter().for_each(|news| self.take_news(news, now));
                // An act is held only if it crossed with news that cost the hero their move.
                if self.session.state().held_act().is_some() {
                    self.session.send(&ClientMessage::Cancel);
                }
                if (self.people(), self.companions()) != company {
                    self.lull = Some(Lull::starting(now));
                }
            }
            Event::Tick => {
                self.session.tick(now);
                if self.next_ask().is_some_and(|due| due <= now) {
                    self.ask(now);
                }
            }
            Event::Terminate if self.session.me().is_some_and(|me| me.state == HeroState::Standing) => {
                self.session.send(&ClientMessage::Leave);
            }
            Event::Terminate | Event::Input(_) | Event::Hosting(_) => {}
        }
    }

    /// None while only news could give it something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.session.deadline().or_else(|| self.next_ask())
    }

    /// For a companion, the heroes whose lead it follows. With none, it does nothing.
    fn people(&self) -> Option<Vec<Id>> {
        // Until the table comes, other companions would pass for people.
        let present = |hero: &&Hero| hero.state != HeroState::Away && self.session.state().table().is_some();
        self.is_companion
            .then(|| self.session.state().human_heroes().filter(present).map(|hero| hero.id).collect())
    }

    fn companions(&self) -> Vec<Id> {
        self.session.state().companions().map(|hero| hero.id).collect()
    }

    fn take_news(&mut self, news: SessionEvent, now: Instant) {
        if let Some(me) = self.session.me() {
            self.bot.get_or_insert_with(|| Bot::new(me.id, self.style));
        }
        let mut start = now;
        match news {
            SessionEvent::ViewChanged { .. } => {}
            SessionEvent::Refused(refused) => match refused.code {
                RefusalCode::Stale | RefusalCode::Paused | RefusalCode::Cancelled => {}
                RefusalCode::RateLimited => self.pace.slow_down(),
                RefusalCode::Unavailable => start += BREATH,
                _ => self.bot.iter_mut().for_each(Bot::handle_refusal),
            },
            SessionEvent::Ping(ping) => self.heed(&ping, now),
            SessionEvent::ActDone(_)
            | SessionEvent::Chat(_)
            | SessionEvent::ActHeld(_)
            | SessionEvent::PatienceChanged(_)
            | SessionEvent::PersonalCode(_)
            | SessionEvent::Error(_) => {
                return;
            }
        }
        self.lull = Some(Lull::starting(start));
    }

    fn heed(&mut self, ping: &Ping, now: Instant) {
        let (Some(view), Some(me), Some(bot)) = (self.session.view(), self.session.me(), &mut self.bot)
        else {
            return;
        };
        if ping.by == me.id {
            return;
        }
        bot.handle_ping(view, ping.at);
        // All companions heed it, and the nearest who can speaks for them.
        let companions = self.session.state().companions();
        let speaker = companions
            .min_by_key(|hero| (hero.state != HeroState::Standing, hero.pos().distance_squared(ping.at)));
        if speaker.is_some_and(|hero| hero.id == me.id) && self.last_words.is_none_or(|at| at + BREATH <= now)
        {
            let whose = if self.session.state().has_stand_in { "(stand-in) " } else { "" };
            let text = format!("{whose}{}", ping_replies::to_ping(view, me, ping));
            self.session.send(&ClientMessage::Chat { text });
            self.last_words = Some(now);
        }
    }

    fn next_ask(&self) -> Option<Instant> {
        let (view, me, lull) = (self.session.view()?, self.session.me()?, self.lull.as_ref()?);
        let live = self.session.is_live() && view.status == Status::Playing && view.party.paused_by.is_none();
        let unwatched = self.people().is_some_and(|people| people.is_empty());
        if !live || unwatched || self.session.pending_acts().next().is_some() {
            return None;
        }
        Some(self.last_act.map_or(lull.next_ask, |at| lull.next_ask.max(at + self.gap(view, me))))
    }

    /// The least time from one act to the next, as things stand.
    fn gap(&self, view: &View, me: &Hero) -> Duration {
        let friends = || {
            self.session
                .state()
                .human_heroes()
                .filter(|hero| hero.id != me.id && hero.state == HeroState::Standing)
        };
        if owes_an_answer(view, me) || me.fight.is_some() && friends().any(|friend| friend.fight == me.fight)
        {
            return self.pace.at_once();
        }
        if me.danger {
            return self.pace.in_danger();
        }
        // Among equals, the oldest hero leads.
        let leaders = friends().filter(|friend| self.is_companion || friend.id < me.id);
        self.pace.when_behind_by(leaders.map(|leader| leader.pos().steps_to(me.pos())).min().unwrap_or(0))
    }

    fn ask(&mut self, now: Instant) {
        let (people, companions) = (self.people(), self.companions());
        let Some(mut lull) = self.lull.take() else { return };
        let (Some(view), Some(me), Some(bot)) = (self.session.view(), self.session.me(), &mut self.bot)
        else {
            return;
        };
        if me.state == HeroState::Away {
            self.session.send(&ClientMessage::Resume);
            self.last_act = Some(now);
            return;
        }
        people.into_iter().for_each(|people| bot.become_companion_of(people));
        bot.set_companions(companions);
        if !lull.nudged && lull.since + QUIET <= now {
            bot.stop_waiting();
            (lull.nudged, lull.asks) = (true, 0);
        }
        // Saying yes costs no time, so a companion does it even when it is not its move.
        let yes = (self.is_companion && owes_an_answer(view, me)).then_some(Action::Descend);
        if let Some(action) = yes.or_else(|| bot.choose(view)) {
            self.session.send_act(action);
            self.last_act = Some(now);
        } else if me.ready && me.state == HeroState::Standing && (lull.asks < ASKS || !lull.nudged) {
            lull.next_ask = if lull.asks < ASKS { now + BETWEEN_ASKS } else { lull.since + QUIET };
            self.lull = Some(Lull { asks: lull.asks + 1, ..lull });
        }
    }
}

fn owes_an_answer(view: &View, me: &Hero) -> bool {
    me.state == HeroState::Standing
        && view.party.call.as_ref().is_some_and(|call| !call.accepted.contains(&me.id))
}
