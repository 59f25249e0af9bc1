//! A bot on a [`Link`]. Like the link, it has no socket and no clock of its own.

mod pace;
mod replies;
mod running;

use std::time::{Duration, Instant};

pub use pace::Pace;
use protocol::{Action, ClientMessage, Hello, Hero, HeroState, Id, Ping, RefusalCode, Status, View};
pub use running::Milestone;
use tactics::{Bot, Style};

use crate::app::Event;
use crate::{Link, News};

/// A bot that sits still may be making way for a friend, which it does for so many asks at most.
const ASKS: u32 = 5;
const BETWEEN_ASKS: Duration = Duration::from_millis(150);
/// With no news for this long, whoever it waits for is not coming.
const QUIET: Duration = Duration::from_secs(3);
/// How long it leaves a server that cannot save, and how often it speaks at most.
const BREATH: Duration = Duration::from_millis(500);

pub struct Pilot {
    pub(crate) link: Link,
    style: Style,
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

impl Pilot {
    /// A player like any other.
    pub(crate) fn new(hello: Hello, style: Style, pace: Pace) -> Self {
        let (bot, lull, last_act, last_words) = Default::default();
        Self { link: Link::new(hello), style, pace, is_companion: false, bot, lull, last_act, last_words }
    }

    pub(crate) fn companion(hello: Hello) -> Self {
        Self { is_companion: true, ..Self::new(hello, Style::Careful, Pace::steps_a_second(Pace::WATCHABLE)) }
    }

    /// It acts only on `Wake`, so that a burst of news gets one answer.
    pub(crate) fn update(&mut self, event: Event, now: Instant) {
        match event {
            Event::Connected(_) => self.link.connected(),
            Event::Dropped(why) => self.link.dropped(why, now),
            Event::Heard(frame) => {
                let company = (self.people(), self.companions());
                self.link.hear(&frame, now).into_iter().for_each(|news| self.take_news(news, now));
                // An act is held only if it crossed with news that cost the hero their move.
                if self.link.held().is_some() {
                    self.link.send(&ClientMessage::Cancel);
                }
                if (self.people(), self.companions()) != company {
                    self.lull = Some(Lull::starting(now));
                }
            }
            Event::Wake => {
                self.link.wake(now);
                if self.next_ask().is_some_and(|due| due <= now) {
                    self.ask(now);
                }
            }
            Event::Terminate if self.link.me().is_some_and(|me| me.state == HeroState::Standing) => {
                self.link.send(&ClientMessage::Leave);
            }
            Event::Terminate | Event::Typed(_) | Event::Hosting(_) => {}
        }
    }

    /// None while only news could give it something to do.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.link.deadline().or_else(|| self.next_ask())
    }

    /// For a companion, the heroes whose lead it follows. With none, it does nothing.
    fn people(&self) -> Option<Vec<Id>> {
        // Until the table comes, other companions would pass for people.
        let present = |hero: &&Hero| hero.state != HeroState::Away && self.link.table().is_some();
        self.is_companion.then(|| self.link.people().filter(present).map(|hero| hero.id).collect())
    }

    fn companions(&self) -> Vec<Id> {
        self.link.companions().map(|hero| hero.id).collect()
    }

    fn take_news(&mut self, news: News, now: Instant) {
        if let Some(me) = self.link.me() {
            self.bot.get_or_insert_with(|| Bot::new(me.id, self.style));
        }
        let mut start = now;
        match news {
            News::Changed { .. } => {}
            News::Refused(refused) => match refused.code {
                RefusalCode::Stale | RefusalCode::Paused | RefusalCode::Cancelled => {}
                RefusalCode::RateLimited => self.pace.slow_down(),
                RefusalCode::Unavailable => start += BREATH,
                _ => self.bot.iter_mut().for_each(Bot::refused),
            },
            News::Ping(ping) => self.heed(&ping, now),
            News::Done(_) | News::Chat(_) | News::Claim(_) | News::PersonalCode(_) | News::Complaint(_) => {
                return;
            }
        }
        self.lull = Some(Lull::starting(start));
    }

    fn heed(&mut self, ping: &Ping, now: Instant) {
        let (Some(view), Some(me), Some(bot)) = (self.link.view(), self.link.me(), &mut self.bot) else {
            return;
        };
        if ping.by == me.id {
            return;
        }
        bot.pinged(view, ping.at);
        // All companions heed it, and the nearest who can speaks for them.
        let companions = self.link.companions();
        let speaker = companions
            .min_by_key(|hero| (hero.state != HeroState::Standing, hero.pos().distance_squared(ping.at)));
        if speaker.is_some_and(|hero| hero.id == me.id) && self.last_words.is_none_or(|at| at + BREATH <= now)
        {
            let whose = if self.link.is_lent() { "(stand-in) " } else { "" };
            let text = format!("{whose}{}", replies::to_ping(view, me, ping));
            self.link.send(&ClientMessage::Chat { text });
            self.last_words = Some(now);
        }
    }

    fn next_ask(&self) -> Option<Instant> {
        let (view, me, lull) = (self.link.view()?, self.link.me()?, self.lull.as_ref()?);
        let live = self.link.is_live() && view.status == Status::Playing && view.party.paused_by.is_none();
        let unwatched = self.people().is_some_and(|people| people.is_empty());
        if !live || unwatched || self.link.unanswered().next().is_some() {
            return None;
        }
        Some(self.last_act.map_or(lull.next_ask, |at| lull.next_ask.max(at + self.gap(view, me))))
    }

    /// The least time from one act to the next, as things stand.
    fn gap(&self, view: &View, me: &Hero) -> Duration {
        let friends =
            || self.link.people().filter(|hero| hero.id != me.id && hero.state == HeroState::Standing);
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
        let (Some(view), Some(me), Some(bot)) = (self.link.view(), self.link.me(), &mut self.bot) else {
            return;
        };
        if me.state == HeroState::Away {
            self.link.send(&ClientMessage::Resume);
            self.last_act = Some(now);
            return;
        }
        people.into_iter().for_each(|people| bot.accompany(people));
        bot.know_as_companions(companions);
        if !lull.nudged && lull.since + QUIET <= now {
            bot.nudge();
            (lull.nudged, lull.asks) = (true, 0);
        }
        // Saying yes costs no time, so a companion does it even when it is not its move.
        let yes = (self.is_companion && owes_an_answer(view, me)).then_some(Action::Descend);
        if let Some(action) = yes.or_else(|| bot.choose(view)) {
            self.link.act(action);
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
