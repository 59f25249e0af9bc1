//! The screen on which the game is played.

mod draw;
mod intent;
mod keymap;
mod log;
mod menus;
mod narrate;
mod repeat;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use keymap::Command;
use log::{Log, Tone};
use menus::Choice;
use protocol::{
    ClientMessage, ErrorCode, Event as GameEvent, Failure, HeroState, Id, RefusalCode, Status, View, limits,
};
use repeat::RepeatGuard;

use crate::app::Event;
use crate::key::{Key, Typed};
use crate::profile::SavedRun;
use crate::ui::{Field, Menu, Pick};
use crate::{Link, News, Place, Visit};

const SIGN_OF_LIFE_EVERY: Duration = Duration::from_secs(2);
/// How often a countdown is drawn.
const TICK: Duration = Duration::from_millis(500);
/// An act that has no answer after this long is worth a word, well before the line counts as dead.
const SLOW_ANSWER: Duration = Duration::from_secs(2);

/// Why the play screen closes.
#[derive(Clone)]
pub(crate) enum Ending {
    TurnedAway(Failure),
    Again,
    Title,
    Quit,
}

enum Overlay {
    Chat(Field),
    Help,
    Menu(Menu<Choice>),
}

pub(crate) struct Play {
    pub link: Link,
    pub visit: Visit,
    /// Where friends reach this machine, while it hosts.
    hosting: Option<SocketAddr>,
    overlay: Option<Overlay>,
    log: Log,
    repeat: RepeatGuard,
    /// A hero that someone without a token asks for.
    claim: Option<Id>,
    last_sign_of_life: Option<Instant>,
    /// When to say that the server is slow, while it owes an answer.
    answer_due: Option<Instant>,
    /// Whether the end of the run, or of the link, has been put on the screen.
    end_shown: bool,
}

impl Play {
    pub(crate) fn new(link: Link, visit: Visit) -> Self {
        Self {
            link,
            visit,
            hosting: None,
            overlay: None,
            log: Log::default(),
            repeat: RepeatGuard::default(),
            claim: None,
            last_sign_of_life: None,
            answer_due: None,
            end_shown: false,
        }
    }

    pub(crate) fn update(&mut self, event: Event, now: Instant) -> Option<Ending> {
        match event {
            Event::Typed(typed) => {
                if let Some(ending) = self.typed(typed, now) {
                    return Some(ending);
                }
            }
            Event::Terminate => return self.choose(Choice::Close(Ending::Quit)),
            Event::Connected => self.link.connected(),
            Event::Heard(frame) => {
                self.answer_due = None;
                self.link.hear(&frame, now).into_iter().for_each(|news| self.take_news(news))
            }
            Event::Dropped(why) => self.link.dropped(why, now),
            Event::Wake => self.link.wake(now),
            Event::Hosting(Ok(address)) => {
                (self.hosting, self.visit.port) = (Some(address), Some(address.port()))
            }
            Event::Hosting(Err(why)) => {
                return Some(Ending::TurnedAway(Failure::new(ErrorCode::Unavailable, why)));
            }
        }
        let owed = self.link.unanswered().count() > usize::from(self.link.held().is_some());
        self.answer_due = (owed && self.link.is_live()).then(|| self.answer_due.unwrap_or(now + SLOW_ANSWER));
        let over = self.link.view().is_some_and(|view| view.status != Status::Playing);
        match self.link.failure() {
            Some(failure) if self.link.view().is_none() => return Some(Ending::TurnedAway(failure.clone())),
            // The rest of a sentence must not be taken for choices from the menu.
            _ if matches!(self.overlay, Some(Overlay::Chat(_))) => {}
            failure if !self.end_shown && (over || failure.is_some()) => {
                self.end_shown = true;
                self.repeat.arm();
                self.overlay = Some(Overlay::Menu(menus::game(self)));
            }
            _ => {}
        }
        None
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let counting = self.link.table().is_some_and(|(table, _)| {
            table.stairs_ms.is_some() || table.awaited.iter().any(|clock| clock.ms.is_some())
        });
        let slow = self.answer_due.filter(|&due| due > now);
        [self.link.deadline(), counting.then(|| now + TICK), slow].into_iter().flatten().min()
    }

    pub(crate) fn warn(&mut self, text: String) {
        self.log.add(Tone::Bad, text);
    }

    pub(crate) fn as_saved(&self) -> Option<SavedRun> {
        let (view, hello) = (self.link.view()?, &self.visit.hello);
        Some(SavedRun {
            run: self.link.run()?.to_owned(),
            place: self.visit.place.clone(),
            game: hello.game.clone(),
            name: hello.name.clone(),
            invite: hello.invite.clone(),
            port: self.visit.port,
            depth: view.depth,
            party: view.heroes().map(|hero| hero.name.to_string()).collect(),
        })
    }

    /// What to leave on the terminal.
    pub(crate) fn parting_words(&self) -> Option<String> {
        let view = self.link.view()?;
        Some(match (view.status, self.link.failure()) {
            (Status::Victory, _) => "Victory. The fire is home.".into(),
            (Status::Defeat, _) => format!("The torch went out on floor {}.", view.depth),
            (_, Some(failure)) => failure.message.clone(),
            _ => format!(
                "Your run is saved on floor {}. To go on, run torchbound and choose Continue.",
                view.depth
            ),
        })
    }

    fn take_news(&mut self, news: News) {
        match news {
            News::Changed { before, events } => self.take_change(before.as_deref(), &events),
            News::Refused(refused) => match refused.code {
                RefusalCode::Replaced | RefusalCode::Cancelled => {}
                RefusalCode::Unavailable => self.warn(refused.message),
                _ => self.log.add(Tone::Faint, refused.message),
            },
            News::Chat(chat) => {
                let speaker =
                    self.link.view().and_then(|view| view.heroes().find(|hero| *hero.name == chat.from));
                self.log.add(
                    Tone::Voice(speaker.map_or(0, |hero| hero.seat)),
                    format!("{}: {}", chat.from, chat.text),
                );
            }
            News::Claim(claim) => self.claim = claim.open.then_some(claim.hero),
            News::Complaint(failure) => self.warn(failure.message),
            News::Done(_) => {}
        }
    }

    fn take_change(&mut self, before: Option<&View>, events: &[GameEvent]) {
        let (Some(view), Some(me)) = (self.link.view(), self.link.me()) else { return };
        let mine = |event: &GameEvent| matches!(*event, GameEvent::Alarm { hero, .. } if hero == me.id);
        if before.is_none() || events.iter().any(mine) {
            self.repeat.arm();
        }
        let first_sight = self.log.is_empty();
        if before.is_none() {
            self.claim = None;
            self.log.add(
                Tone::Notable,
                if first_sight { narrate::arrival(view) } else { "You are connected again.".into() },
            );
        }
        for (tone, text) in narrate::narrate(before.unwrap_or(view), view, me.id, events) {
            self.log.add(tone, text);
        }
        if first_sight && self.hosting.is_some() {
            self.overlay = Some(Overlay::Menu(menus::invite(self)));
        }
    }

    fn typed(&mut self, typed: Typed, now: Instant) -> Option<Ending> {
        self.show_sign_of_life(now);
        let key = match typed {
            Typed::Key(key) => Some(key),
            Typed::Paste(_) => None,
        };
        if self.link.view().is_none() {
            return match key? {
                Key::Esc => Some(Ending::Title),
                Key::Ctrl('c') => Some(Ending::Quit),
                _ => None,
            };
        }
        let chatting = matches!(self.overlay, Some(Overlay::Chat(_)));
        if key.is_some_and(|key| !self.repeat.lets_through(key, now)) && !chatting {
            return None;
        }
        match (self.overlay.take(), key) {
            (Some(Overlay::Menu(menu)), Some(Key::Ctrl('c'))) if menus::asks_to_quit(&menu) => {
                return self.choose(Choice::Close(Ending::Quit));
            }
            (_, Some(Key::Ctrl('c'))) => return self.choose(Choice::Open(menus::quit)),
            (Some(Overlay::Chat(field)), _) => self.type_in_chat(field, &typed),
            // The banner offers these keys whatever is open below it.
            (overlay, Some(key))
                if self.claim.is_some() && matches!(keymap::command(key), Some(Command::Vouch(_))) =>
            {
                self.overlay = overlay;
                return self.press(key);
            }
            (Some(Overlay::Menu(mut menu)), Some(key)) => match menu.press(key) {
                Pick::Undecided => self.overlay = Some(Overlay::Menu(menu)),
                Pick::Chosen(choice) => return self.choose(choice),
                Pick::Closed => {}
            },
            (Some(Overlay::Help), Some(_)) => {}
            (None, Some(key)) => return self.press(key),
            (overlay, None) => self.overlay = overlay,
        }
        None
    }

    fn type_in_chat(&mut self, mut field: Field, typed: &Typed) {
        let done = match typed {
            Typed::Key(Key::Esc) => true,
            // A line that cannot be sent yet stays where it is.
            Typed::Key(Key::Enter) => {
                field.text().trim().is_empty()
                    || self.link.send(&ClientMessage::Chat { text: field.text().into() })
            }
            _ => false,
        };
        field.edit(typed);
        self.overlay = (!done).then_some(Overlay::Chat(field));
    }

    fn press(&mut self, key: Key) -> Option<Ending> {
        let command = keymap::command(key);
        let away = self.link.me().is_some_and(|me| me.state == HeroState::Away);
        let choice = match command {
            Some(command) if command.works_while_away() || !away => intent::choice(self, command),
            _ if away => Ok(menus::coming_back(self)),
            _ => return None,
        };
        match choice {
            Ok(choice) => return self.choose(choice),
            Err(why) => self.log.add(Tone::Faint, why),
        }
        None
    }

    fn choose(&mut self, choice: Choice) -> Option<Ending> {
        match choice {
            Choice::Nothing => {}
            Choice::Act(action) => _ = self.link.act(action),
            Choice::Send(message) => _ = self.link.send(&message),
            Choice::Open(menu) => self.overlay = Some(Overlay::Menu(menu(self))),
            Choice::OpenFor(menu, id) => self.overlay = Some(Overlay::Menu(menu(self, id))),
            Choice::Chat => self.overlay = Some(Overlay::Chat(Field::new("", limits::CHAT_CHARS))),
            Choice::Help => self.overlay = Some(Overlay::Help),
            Choice::StopForTonight => {
                self.link.send(&ClientMessage::Pause);
                return Some(Ending::Quit);
            }
            Choice::Close(ending) => {
                // At home the server stops too, and everyone is to carry on from the same swing.
                if self.visit.place != Place::Home {
                    self.link.send(&ClientMessage::Leave);
                }
                return Some(ending);
            }
        }
        None
    }

    fn show_sign_of_life(&mut self, now: Instant) {
        let me = self.link.me().map(|me| me.id);
        let awaited = self
            .link
            .table()
            .is_some_and(|(table, _)| table.awaited.iter().any(|clock| Some(clock.hero) == me));
        if awaited && self.last_sign_of_life.is_none_or(|last| now - last >= SIGN_OF_LIFE_EVERY) {
            self.last_sign_of_life = Some(now);
            self.link.send(&ClientMessage::Alive);
        }
    }
}

impl Command {
    /// Any other key brings the hero back.
    fn works_while_away(self) -> bool {
        matches!(self, Self::Chat | Self::Help | Self::Menu | Self::Quit | Self::Pause | Self::Vouch(_))
    }
}
