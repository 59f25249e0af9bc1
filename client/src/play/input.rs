//! Where a key goes, and what comes of it.

use std::time::{Duration, Instant};

use protocol::{Action, ClientMessage, HeroState, Role, Team, limits};

use super::cursor::{Cursor, Outcome};
use super::log::Tone;
use super::menus::{self, Choice};
use super::{Ending, Overlay, Play, intent};
use crate::Place;
use crate::key::{Key, Typed};
use crate::settings::keymap::Command;
use crate::settings::{Help, Options};
use crate::ui::{Field, Menu, Pick};

const SIGN_OF_LIFE_EVERY: Duration = Duration::from_secs(2);

impl Play {
    pub(super) fn typed(&mut self, typed: Typed, now: Instant) -> Option<Ending> {
        self.show_sign_of_life(now);
        let key = match typed {
            Typed::Key(key) => Some(key),
            _ => None,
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
                if self.claim.is_some()
                    && matches!(self.settings.keys.command(key), Some(Command::Vouch(_))) =>
            {
                self.overlay = overlay;
                return self.press(key);
            }
            (Some(Overlay::Options(mut options)), _) => {
                self.overlay = options.take(&typed, &mut self.settings).then_some(Overlay::Options(options))
            }
            (Some(Overlay::Menu(mut menu)), _) => match menu.take(&typed) {
                Pick::Undecided => self.overlay = Some(Overlay::Menu(menu)),
                Pick::Chosen(choice) => return self.choose(choice),
                Pick::Closed => {}
            },
            (Some(Overlay::Hearth(menu)), _) => return self.press_at_hearth(menu, &typed),
            (Some(Overlay::Cursor(cursor)), Some(key)) => return self.steer(cursor, key),
            (Some(Overlay::Help(mut help)), _) => {
                self.overlay = help.take(&typed).then_some(Overlay::Help(help))
            }
            (Some(Overlay::Overview), Some(_)) => {}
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

    /// The hearth's menu stays open until the player is ready, so that they see what friends choose.
    fn press_at_hearth(&mut self, mut menu: Menu<Choice>, typed: &Typed) -> Option<Ending> {
        let choice = match menu.take(typed) {
            Pick::Undecided => Choice::Nothing,
            Pick::Chosen(ready @ Choice::Act(Action::Descend)) => return self.choose(ready),
            Pick::Chosen(choice) => choice,
            Pick::Closed => return None,
        };
        self.overlay = Some(Overlay::Hearth(menu));
        self.choose(choice)
    }

    fn steer(&mut self, mut cursor: Cursor, key: Key) -> Option<Ending> {
        let (view, me) = self.seat()?;
        let choice = match cursor.press(key, &self.settings.keys, view, me) {
            Outcome::Stay => Choice::Nothing,
            Outcome::Also(choice) => choice,
            Outcome::Done(choice) => {
                let foe = view.monsters().find(|foe| Some(foe.id) == cursor.target && foe.team == Team::Foe);
                if let (Some(foe), Choice::Act(_)) = (foe, &choice) {
                    self.last_foe = Some(foe.id);
                }
                return self.choose(choice);
            }
        };
        self.overlay = Some(Overlay::Cursor(cursor));
        self.choose(choice)
    }

    fn press(&mut self, key: Key) -> Option<Ending> {
        self.obey(self.settings.keys.command(key))
    }

    fn obey(&mut self, command: Option<Command>) -> Option<Ending> {
        let away = self.link.is_lent() || self.link.me().is_some_and(|me| me.state == HeroState::Away);
        let choice = match command {
            Some(command) if command.works_while_away() || !away => intent::choice(self, command),
            _ if away => Ok(menus::coming_back(self)),
            _ => return None,
        };
        self.warning = None;
        self.choose(choice.unwrap_or_else(|why| Choice::Say(why.into())))
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Option<Ending> {
        match choice {
            Choice::Nothing => {}
            Choice::Act(action) => _ = self.link.act(action),
            Choice::Send(message) => _ = self.link.send(&message),
            Choice::Muster(message) => {
                self.link.send(&message);
                if self.link.view()?.party.role == Role::Hearth {
                    return self.choose(Choice::Classes);
                }
            }
            Choice::Open(menu) => self.overlay = Some(Overlay::Menu(menu(self))),
            Choice::OpenFor(menu, id) => self.overlay = Some(Overlay::Menu(menu(self, id))),
            Choice::Command(command) => return self.obey(Some(command)),
            Choice::Say(text) => self.log.add(Tone::Faint, text),
            Choice::Warn(cell, harm) => {
                self.repeat.arm();
                self.warning = Some((cell, harm));
            }
            Choice::Look => {
                self.overlay =
                    self.seat().map(|(view, me)| Overlay::Cursor(Cursor::new(view, me, None, None)))
            }
            Choice::Aim(aiming) => {
                let (view, me) = self.seat()?;
                self.overlay = Some(Overlay::Cursor(Cursor::new(view, me, Some(aiming), self.last_foe)));
            }
            Choice::Classes => {
                let (menu, hearth) =
                    (menus::hero::classes(self), self.link.view()?.party.role == Role::Hearth);
                self.overlay = Some(if hearth { Overlay::Hearth(menu) } else { Overlay::Menu(menu) });
            }
            Choice::Chat => self.overlay = Some(Overlay::Chat(Field::new("", limits::CHAT_CHARS))),
            Choice::Help => self.overlay = Some(Overlay::Help(Help::default())),
            Choice::Overview => self.overlay = Some(Overlay::Overview),
            Choice::Options => self.overlay = Some(Overlay::Options(Options::new(&self.settings))),
            Choice::StopForTonight => {
                self.link.send(&ClientMessage::Pause);
                return Some(Ending::Quit);
            }
            Choice::QuitWithStandIn => {
                self.link.send(&ClientMessage::StandIn);
                return Some(Ending::Quit);
            }
            Choice::Close(ending) => {
                // At home the server stops too, and everyone is to carry on from the same swing.
                if self.visit.place != Place::Home && !self.link.is_lent() {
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
