//! Routes the player's input to a part of the screen, and carries out the resulting `Intent`.

use protocol::{Action, ClientMessage, Entity};

use super::controls::{self, CommandResolver};
use super::overlay::{Cursor, History, Overlay, Overlays, RouteMap, UrlPrompt};
use super::waiting::Waiting;
use super::{Context, Ending, GameScreen, Intent, MenuId, Output, Tone, menus};
use crate::input::{ClickTarget, Gesture, Key, UserInput};
use crate::screens::help::HelpScreen;
use crate::screens::options::OptionsScreen;
use crate::screens::record::{COPIED, RecordScreen};
use crate::settings::keymap::Command;
use crate::ui::Menu;

impl GameScreen {
    pub(crate) fn handle_input(&mut self, cx: Context<'_>, input: &UserInput) {
        self.turn_alert.acknowledge();
        if let UserInput::Key(key) = *input {
            self.mouse.hover = None;
            let is_held = cx.guest_input.is_some_and(|input| input.held);
            if !self.guards.repeat.allows(key, is_held, cx.now) && !self.is_chatting() {
                return;
            }
        }
        self.route_input(cx, input);
    }

    pub(crate) fn close(&mut self, cx: Context<'_>, ending: Ending) {
        // Only a remote server is told that the player leaves. A local server stops with this client.
        if self.sharing.is_remote && !cx.game.has_stand_in && !cx.game.is_spectator {
            self.send(ClientMessage::Leave);
        }
        self.outputs.push(Output::Close(ending));
    }

    fn route_input(&mut self, cx: Context<'_>, input: &UserInput) {
        let was_chatting = self.is_chatting();
        let is_on_hearth_screen = self.overlays.open.is_none() && self.hearth.is_shown(cx) && !cx.is_away();
        let intent = match *input {
            _ if is_on_hearth_screen
                && let Some(intent) =
                    self.hearth.handle_input(cx, &self.sharing, input, &self.mouse.hit_map) =>
            {
                intent
            }
            UserInput::Mouse(gesture, point) if self.overlays.is_map_clickable() => {
                self.mouse.handle(cx, gesture, point, &mut self.overlays.open).unwrap_or(Intent::Nothing)
            }
            UserInput::Mouse(Gesture::Click, point)
                if let Some(ClickTarget::Key(key) | ClickTarget::Command(key @ Key::Esc)) =
                    self.mouse.hit_map.at(point) =>
            {
                Intent::Key(key)
            }
            _ => self.overlays.handle_input(cx, input),
        };
        // Block a held Enter. It would reopen the chat, and the next movement keys would be typed there.
        if was_chatting && !self.is_chatting() && *input == UserInput::Key(Key::Enter) {
            self.guards.repeat.arm();
        }
        self.handle_intent(cx, intent);
    }

    fn handle_command(&mut self, cx: Context<'_>, command: Option<Command>) {
        let Self { guards, auto_mover, quick_slots, .. } = self;
        let warned_cell = guards.step_warning.as_ref().map(|warning| warning.cell);
        let intent = CommandResolver { cx, warned_cell, auto_mover, quick_slots }.resolve(command);
        // A held key would go on to the next obvious thing before the player has read what that is.
        if command == Some(Command::Interact) && matches!(intent, Intent::Act(_)) {
            guards.repeat.arm();
        }
        if matches!(intent, Intent::Hurry | Intent::StartDiagonal | Intent::Command(_)) {
            self.handle_intent(cx, intent);
        } else if !auto_mover.is_key_repeat(command, &intent) {
            auto_mover.handle_command(command);
            guards.step_warning = None;
            self.handle_intent(cx, intent);
        }
    }

    pub(super) fn handle_intent(&mut self, cx: Context<'_>, intent: Intent) {
        if cx.guest_input.is_some_and(|input| self.guards.stale.is_stale(&intent, input.seen)) {
            return self.log.add(Tone::Faint, "Things had changed. Look, and choose again.");
        }
        if matches!(
            intent,
            Intent::Act(_)
                | Intent::VoteAndDescend(_)
                | Intent::AutoMove(_)
                | Intent::Aim(_)
                | Intent::WarnOfStep(_)
        ) {
            self.auto_mover.cancel();
        }
        let Overlays { open, last_aimed_foe, .. } = &mut self.overlays;
        match intent {
            Intent::Nothing => {}
            Intent::Key(key) => self.route_input(cx, &UserInput::Key(key)),
            Intent::Command(command) => self.handle_command(cx, Some(command)),
            Intent::UnboundKey => self.handle_command(cx, None),
            Intent::Click(cell) => {
                self.handle_intent(cx, controls::click(cx, cell).unwrap_or(Intent::Nothing))
            }
            Intent::Act(Action::Descend) if cx.is_asked_to_vote() => {
                self.guards.repeat.arm();
                self.open_menu(cx, MenuId::VoteAtStairs);
            }
            Intent::Act(action) => self.outputs.push(Output::Act(action)),
            Intent::VoteAndDescend(way) => {
                let vote = way.map(|way| Action::Vote { way });
                self.outputs.extend(vote.into_iter().chain([Action::Descend]).map(Output::Act));
            }
            Intent::AutoMove(kind) => self.auto_mover.start(cx, kind),
            Intent::WarnOfStep(warning) => {
                self.guards.repeat.arm();
                self.guards.step_warning = Some(warning);
            }
            Intent::Explain(why) => self.log.add(Tone::Faint, why),
            Intent::Send(message) => self.send(message),
            Intent::Hurry => {
                let is_done =
                    cx.game.is_hurrying(cx.me.id) && Waiting::of(cx).is_some_and(|it| it.is_hurried(cx));
                if !is_done {
                    self.send(ClientMessage::Hurry);
                }
            }
            Intent::SendAndQuit(message) => {
                self.outputs.extend([Output::Send(message), Output::Close(Ending::Quit)])
            }
            Intent::Close(ending) => self.close(cx, ending),
            Intent::Menu(MenuId::Invite) => {
                self.open_menu(cx, MenuId::Invite);
                self.copy_invite_link();
            }
            Intent::Menu(id) => self.open_menu(cx, id),
            Intent::ShowHearth(shown) => self.hearth.is_hidden = !shown,
            Intent::StartDiagonal => *open = Some(Overlay::Diagonal(None)),
            Intent::Look => {
                *open = Some(Overlay::Cursor(Cursor::new(cx, None, cx.elite_in_sight().map(|foe| foe.id))))
            }
            Intent::Inspect(command) => {
                let item = match command {
                    Command::Quick(slot) => self.quick_slots.item(cx.view, slot).map(|item| item.id),
                    Command::Heal => cx.healing_item(),
                    _ => return self.open_menu(cx, MenuId::Sheet),
                };
                self.open_menu(cx, item.map_or(MenuId::Pack, MenuId::SlotItem))
            }
            Intent::Aim(aiming) => {
                *open = Some(Overlay::Cursor(Cursor::new(cx, Some(aiming), *last_aimed_foe)))
            }
            Intent::OpenChat => *open = Some(Overlay::Chat),
            Intent::OpenHelp => *open = Some(Overlay::Help(HelpScreen::new(cx.settings))),
            Intent::OpenHistory => *open = Some(Overlay::History(History::default())),
            Intent::OpenOptions => *open = Some(Overlay::Options(OptionsScreen::new(cx.settings))),
            Intent::OpenOverview => *open = Some(Overlay::Overview),
            Intent::OpenRoute => *open = Some(Overlay::Route(RouteMap::default())),
            Intent::OpenRecord => {
                *open = Some(Overlay::Record(Box::new(RecordScreen::new(
                    format!("{}'s record", cx.me.name),
                    true,
                ))));
                self.outputs.push(Output::RequestRecord { skip: 0 });
            }
            Intent::RequestRecord { skip } => self.outputs.push(Output::RequestRecord { skip }),
            Intent::Copy(text) => {
                self.outputs.push(Output::Copy(text));
                self.log.add(Tone::Notable, COPIED);
            }
            Intent::OpenQrCode => *open = Some(Overlay::QrCode),
            Intent::Platform(request) => {
                self.outputs.push(Output::Platform(request));
                self.open_menu(cx, MenuId::Invite);
            }
            Intent::OpenUrlPrompt => *open = Some(Overlay::UrlPrompt(UrlPrompt::new(&self.sharing))),
            // Always ask the server for the link, since the player may have revoked an earlier one elsewhere.
            Intent::RequestPersonalLink { revoke } => {
                self.send(ClientMessage::PersonalLink { revoke });
                self.open_menu(cx, MenuId::PersonalLinkPending);
            }
            Intent::SetPublicUrl(url) => {
                self.outputs.push(Output::SetPublicUrl(url));
                if !self.hearth.is_shown(cx) {
                    self.offer_invite();
                }
            }
            Intent::SetQuickSlot(slot, item) => {
                if let Some(Entity::Item(item)) = cx.view.entity(item) {
                    self.quick_slots.assign(slot, item);
                }
            }
            Intent::SetSettings(settings) => self.outputs.push(Output::SetSettings(settings)),
            Intent::MuteSpectators(muted) => self.log.spectators_muted = muted,
            Intent::Spectate(hero) => self.outputs.push(Output::Spectate(hero)),
            Intent::DismissTip => self.tips.dismiss(),
        }
    }

    pub(super) fn copy_invite_link(&mut self) {
        if let Some(link) = self.sharing.best_link() {
            self.outputs.push(Output::Copy(link.url.clone()));
            self.log.add(Tone::Notable, "The invite link is on your clipboard, if copying is allowed here.");
        }
    }

    pub(super) fn open_menu(&mut self, cx: Context<'_>, id: MenuId) {
        self.overlays.open = Some(Overlay::Menu(id, self.build_menu(cx, id)));
    }

    /// Keeps an open menu true to the game, as when a friend gives the hero an item.
    pub(crate) fn rebuild_menu(&mut self, cx: Context<'_>) {
        if let Some(Overlay::Menu(id, old)) = &self.overlays.open {
            let menu = self.build_menu(cx, *id).with_position_of(old).with_letters_of(old);
            self.overlays.open = Some(Overlay::Menu(*id, menu));
        }
    }

    fn build_menu(&self, cx: Context<'_>, id: MenuId) -> Menu<Intent> {
        menus::build(
            id,
            cx,
            &self.sharing,
            &self.quick_slots,
            self.log.spectators_muted,
            self.finished_run.as_ref(),
        )
    }

    pub(super) fn send(&mut self, message: ClientMessage) {
        self.outputs.push(Output::Send(message));
    }
}
