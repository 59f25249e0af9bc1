//! Where a key goes, and what comes of it.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use protocol::{Action, ClientMessage, Dir, HeroState, Role, Team};
use tactics::{AutoMove, AutoMoveKind};

use super::controls::mouse::Spot;
use super::controls::{commands, spectator};
use super::log::Tone;
use super::menus::invite::{UrlPrompt, invite};
use super::menus::{self, Choice};
use super::overlay::cursor::{Cursor, Outcome};
use super::{Ending, GameScreen, Overlay, Part};
use crate::address::ServerLocation;
use crate::input::{Gesture, Key, UserInput};
use crate::screens::help::HelpScreen;
use crate::screens::options::OptionsScreen;
use crate::settings::keymap::Command;
use crate::ui::{Menu, Pick};

const SIGN_OF_LIFE_EVERY: Duration = Duration::from_secs(2);

/// Lines of the log that a page key, and a notch of the wheel, scroll by.
const PAGE: isize = 15;
const NOTCH: isize = 3;

impl GameScreen {
    pub(super) fn typed(&mut self, typed: UserInput) -> Option<Ending> {
        self.show_sign_of_life(self.now);
        self.summons.heed();
        if self.session.view().is_none() {
            return match typed {
                UserInput::Key(Key::Esc) | UserInput::Mouse(Gesture::Click | Gesture::RightClick, _) => {
                    Some(Ending::Title)
                }
                UserInput::Key(Key::Ctrl('c')) => Some(Ending::Quit),
                _ => None,
            };
        }
        if let UserInput::Key(key) = typed {
            self.hover = None;
            let held = self.hindsight.moment.is_some_and(|moment| moment.held);
            if !self.repeat.lets_through(key, held, self.now) && !self.is_chatting() {
                return None;
            }
        }
        self.dispatch(typed)
    }

    /// Hands it to whatever is open.
    pub(super) fn dispatch(&mut self, typed: UserInput) -> Option<Ending> {
        let key = if let UserInput::Key(key) = typed { Some(key) } else { None };
        let command = key.and_then(|key| self.settings.keys.command(key));
        let lies_open =
            matches!(self.overlay, None | Some(Overlay::Cursor(_) | Overlay::Chat | Overlay::Overview));
        match typed {
            UserInput::Mouse(gesture, place) if lies_open => return self.point(gesture, place),
            UserInput::Mouse(Gesture::Click, place) if let Some(Spot::Key(key)) = self.spots.at(place) => {
                return self.dispatch(UserInput::Key(key));
            }
            _ => {}
        }
        match (self.overlay.take(), key) {
            (Some(Overlay::Menu(menu)), Some(Key::Ctrl('c'))) if menus::asks_to_quit(&menu) => {
                return self.choose(Choice::Close(Ending::Quit));
            }
            (_, Some(Key::Ctrl('c'))) if self.part == Part::Spectator => return Some(Ending::Quit),
            (_, Some(Key::Ctrl('c'))) => return self.obey(Some(Command::Quit)),
            (Some(Overlay::Chat), _) => {
                self.overlay = self.chat.take(&typed, &mut self.session).then_some(Overlay::Chat);
                // Enter, held a moment too long, would open it again to swallow the next steps.
                if self.overlay.is_none() && key == Some(Key::Enter) {
                    self.repeat.arm();
                }
            }
            (Some(Overlay::PublicUrl(mut prompt)), _) => {
                match prompt.take(&typed) {
                    Pick::Undecided => self.overlay = Some(Overlay::PublicUrl(prompt)),
                    Pick::Chosen(url) => self.public_url = url,
                    Pick::Closed => {}
                }
                self.overlay = self.overlay.take().or_else(|| Some(Overlay::Menu(invite(self))));
            }
            // The banner offers these keys whatever is open below it, unless that takes text.
            (overlay, _)
                if self.session.state().claim.is_some() && matches!(command, Some(Command::Vouch(_))) =>
            {
                self.overlay = overlay;
                return self.obey(command);
            }
            (Some(Overlay::Options(mut options)), _) => {
                self.overlay =
                    options.handle_input(&typed, &mut self.settings).then_some(Overlay::Options(options))
            }
            (Some(Overlay::Menu(mut menu)), _) => match menu.handle_input(&typed) {
                Pick::Undecided => self.overlay = Some(Overlay::Menu(menu)),
                Pick::Chosen(choice) => return self.choose(choice),
                Pick::Closed => {}
            },
            (Some(Overlay::Hearth(menu)), _) => return self.press_at_hearth(menu, &typed),
            (Some(Overlay::Cursor(cursor)), Some(key)) => return self.steer(cursor, key),
            (Some(Overlay::Help(mut help)), _) => {
                self.overlay = help.handle_input(&typed).then_some(Overlay::Help(help))
            }
            (Some(Overlay::History(back)), _) => {
                let scrolled = scroll(&typed, command).map(|by| back.get().saturating_add_signed(by));
                self.overlay = scrolled.map(|back| Overlay::History(back.into()));
            }
            (Some(Overlay::Overview), Some(_)) if command != Some(Command::Travel) => {}
            (None | Some(Overlay::Overview), Some(_)) => return self.obey(command),
            (overlay, None) => self.overlay = overlay,
        }
        None
    }

    /// The hearth's menu stays open until the player is ready, so that they see what friends choose.
    fn press_at_hearth(&mut self, mut menu: Menu<Choice>, typed: &UserInput) -> Option<Ending> {
        let choice = match menu.handle_input(typed) {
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

    pub(super) fn is_away(&self) -> bool {
        self.session.state().has_stand_in
            || self.session.me().is_some_and(|me| me.id == self.you() && me.state == HeroState::Away)
    }

    fn obey(&mut self, command: Option<Command>) -> Option<Ending> {
        let choice = match command {
            Some(command) if self.part == Part::Spectator => spectator::choice(self, command),
            Some(command) if command.works_while_away() || !self.is_away() => commands::choice(self, command),
            _ if self.is_away() => Ok(menus::coming_back(self)),
            _ => Ok(Choice::Nothing),
        };
        let choice = choice.unwrap_or_else(|why| Choice::Say(why.into()));
        let under_way = self.autopilot.outing().map(AutoMove::kind);
        match (under_way, &choice) {
            // The key that began it is still held down.
            (Some(old), Choice::Go(new))
                if command == self.last_command && discriminant(&old) == discriminant(new) =>
            {
                return None;
            }
            // A follower and a guard are free to talk and look about.
            (Some(AutoMoveKind::Follow(_) | AutoMoveKind::Guard), _) if command != Some(Command::Menu) => {}
            _ => _ = self.autopilot.stop(),
        }
        (self.warning, self.notice, self.last_command) = (None, None, command);
        self.choose(choice)
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Option<Ending> {
        if self.hindsight.overtakes(&choice) {
            return self.choose(Choice::Say("Things had changed. Look, and choose again.".into()));
        }
        if matches!(choice, Choice::Act(_) | Choice::Go(_) | Choice::Aim(_) | Choice::Warn(..)) {
            self.autopilot.stop();
            self.notice = None;
        }
        match choice {
            Choice::Nothing => {}
            Choice::Go(purpose) => self.set_out(purpose),
            Choice::Click(cell) => return self.choose(self.click(cell)?),
            Choice::Slot(slot, item) => self.quick.put(slot, self.session.view()?.entity(item)?.as_item()?),
            Choice::History => self.overlay = Some(Overlay::History(0.into())),
            Choice::Act(action) => _ = self.session.send_act(action),
            Choice::Send(message) => _ = self.session.send(&message),
            Choice::Muster(message) => {
                self.session.send(&message);
                if self.session.view()?.party.role == Role::Hearth {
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
                    (menus::hero::classes(self), self.session.view()?.party.role == Role::Hearth);
                self.overlay = Some(if hearth { Overlay::Hearth(menu) } else { Overlay::Menu(menu) });
            }
            Choice::Chat => self.overlay = Some(Overlay::Chat),
            Choice::Help => self.overlay = Some(Overlay::Help(HelpScreen::default())),
            Choice::Overview => self.overlay = Some(Overlay::Overview),
            Choice::Options => self.overlay = Some(Overlay::Options(OptionsScreen::new(&self.settings))),
            Choice::AskPublicUrl => self.overlay = Some(Overlay::PublicUrl(UrlPrompt::new(self))),
            Choice::PersonalLink { revoke } => self.ask_for_personal_link(revoke),
            Choice::Watch(hero) => self.session.follow(hero),
            Choice::MuteSpectators(muted) => self.mutes_spectators = muted,
            Choice::StopForTonight => {
                self.session.send(&ClientMessage::Pause);
                return Some(Ending::Quit);
            }
            Choice::QuitWithStandIn => {
                self.session.send(&ClientMessage::StandIn);
                return Some(Ending::Quit);
            }
            Choice::Close(ending) => {
                // At home the server stops too, and everyone is to carry on from the same swing.
                if self.target.server != ServerLocation::Local
                    && !self.session.state().has_stand_in
                    && self.part == Part::Player
                {
                    self.session.send(&ClientMessage::Leave);
                }
                return Some(ending);
            }
        }
        None
    }

    fn show_sign_of_life(&mut self, now: Instant) {
        let awaited = self
            .session
            .state()
            .table
            .as_ref()
            .is_some_and(|(table, _)| table.awaited.iter().any(|clock| clock.hero == self.you()));
        if awaited && self.last_sign_of_life.is_none_or(|last| now - last >= SIGN_OF_LIFE_EVERY) {
            self.last_sign_of_life = Some(now);
            self.session.send(&ClientMessage::Alive);
        }
    }
}

/// How many lines back the log is scrolled. None closes it.
fn scroll(typed: &UserInput, command: Option<Command>) -> Option<isize> {
    Some(match (typed, command) {
        (UserInput::Key(Key::PageUp), _) => PAGE,
        (UserInput::Key(Key::PageDown), _) => -PAGE,
        (UserInput::Key(Key::Home), _) => isize::MAX,
        (UserInput::Key(Key::End), _) => isize::MIN,
        (_, Some(Command::Move(Dir::N))) => 1,
        (_, Some(Command::Move(Dir::S))) => -1,
        (UserInput::Mouse(Gesture::WheelUp, _), _) => NOTCH,
        (UserInput::Mouse(Gesture::WheelDown, _), _) => -NOTCH,
        (UserInput::Mouse(Gesture::Hover, _) | UserInput::Paste(_), _) => 0,
        _ => return None,
    })
}

impl Command {
    /// Any other key brings the hero back.
    fn works_while_away(self) -> bool {
        matches!(
            self,
            Self::Chat
                | Self::Phrases
                | Self::History
                | Self::Options
                | Self::Help
                | Self::Menu
                | Self::Quit
                | Self::Pause
                | Self::Vouch(_)
        )
    }
}
