//! The screen that shows a game, live or recorded. It reads a `GameState` and produces `Output`s.

mod advice;
mod aiming;
mod auto_move;
mod context;
mod controls;
mod draw;
mod hearth;
mod input_dispatch;
mod intent;
mod lag_meter;
mod layout;
mod menus;
mod message_log;
mod obvious_action;
mod output_requests;
mod overlay;
mod panels;
mod prediction;
mod quick_slots;
mod text;
pub(crate) mod tips;
mod to_web;
mod turn_alert;
mod waiting;

use std::time::{Duration, Instant};

use auto_move::{AutoMover, Progress};
pub(crate) use context::Context;
use context::health_percent;
use controls::{InputGuards, Mouse};
use draw::FrameCache;
use hearth::HearthScreen;
use intent::{Intent, MenuId};
use lag_meter::LagMeter;
pub(crate) use menus::{HostOptions, Sharing, run_summary};
use message_log::Log;
pub(crate) use message_log::Tone;
pub(crate) use output_requests::{Ending, Output};
pub(crate) use overlay::RouteMap;
use overlay::{Overlay, Overlays};

use protocol::{Action, ClientMessage, Event, Intend, PastRun, RefusalCode, View, Welcome};
use quick_slots::QuickSlots;
use tactics::AutoMove;
pub(crate) use text::route::place as place_name;
use tips::Tips;
use turn_alert::TurnAlert;

use crate::input::{ClickTarget, Point};
use crate::map_scene::animations::Animations;
use crate::settings::keymap::Command;

use crate::session::{GameState, SessionEvent};
use crate::sound::Sound;
use crate::ui::grammar::duration;

const COUNTDOWN_REDRAW: Duration = Duration::from_millis(500);
const ONE_MOVE_A_ROUND: &str =
    "While friends have yet to move, only your last key is kept for the next round.";

#[derive(Default)]
pub(crate) struct GameScreen {
    pub log: Log,
    pub tips: Tips,
    pub sharing: Sharing,
    /// The run's entry in the player's record, once it is over and the server has sent that.
    pub finished_run: Option<PastRun>,
    overlays: Overlays,
    hearth: HearthScreen,
    mouse: Mouse,
    guards: InputGuards,
    auto_mover: AutoMover,
    quick_slots: QuickSlots,
    animations: Animations,
    last_frame: FrameCache,
    lag: LagMeter,
    turn_alert: TurnAlert,
    outputs: Vec<Output>,
    has_had_view: bool,
}

impl GameScreen {
    pub(crate) fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    pub(crate) fn is_chatting(&self) -> bool {
        matches!(self.overlays.open, Some(Overlay::Chat))
    }

    pub(crate) fn is_typing(&self) -> bool {
        matches!(self.overlays.open, Some(Overlay::Chat | Overlay::UrlPrompt(_)))
    }

    pub(crate) fn is_on_map(&self, point: Point) -> bool {
        self.overlays.open.is_none() && matches!(self.mouse.hit_map.at(point), Some(ClickTarget::Cell(_)))
    }

    /// Takes back what the server has kept for the player. Call it before the first view of each connection.
    pub(crate) fn restore(&mut self, game: &GameState, welcome: &Welcome) {
        self.log.add_missed_chat(game.view.as_ref(), &welcome.recent_chat);
        self.quick_slots.restore(&welcome.quick_slots);
    }

    pub(crate) fn offer_invite(&mut self) {
        self.overlays.auto_open.invite = true;
    }

    pub(crate) fn handle_event(&mut self, cx: Context<'_>, event: SessionEvent) {
        match event {
            SessionEvent::ViewChanged { before, events } => {
                self.handle_view_change(cx, before.as_deref(), &events)
            }
            SessionEvent::Ping(ping) => {
                let Some(by) = cx.game.me().and(cx.view.hero(ping.by)) else { return };
                self.animations.add_ping(by.seat, ping.at, cx.now);
                self.outputs.push(Output::Sound(Sound::Ping));
                self.log.add(Tone::Voice(by.seat), text::narrate::ping(cx.view, cx.me, by, ping.at));
            }
            SessionEvent::Refused(refused) if self.auto_mover.handle_refusal(&refused) => {}
            SessionEvent::Refused(refused) => match refused.code {
                RefusalCode::Cancelled => {}
                RefusalCode::Replaced => self.log.add_once(Tone::Faint, ONE_MOVE_A_ROUND.into()),
                RefusalCode::Unavailable => self.log.add(Tone::Bad, refused.message),
                _ => self.log.add(Tone::Faint, refused.message),
            },
            // The server holds this automatic step until friends act. Cancel it, or their turn timers start.
            SessionEvent::ActHeld(seq) if self.auto_mover.has_sent(seq) => self.send(ClientMessage::Cancel),
            SessionEvent::Chat(chat) => self.log.add_chat(Some(cx.view), &chat),
            SessionEvent::PatienceChanged(ms) => {
                self.log.add(Tone::Notable, format!("Patience is now {}.", duration(ms)))
            }

            SessionEvent::PersonalCode(_) => {
                if let Some(MenuId::PersonalLinkPending | MenuId::PersonalLink) = self.overlays.menu_id() {
                    self.open_menu(cx, MenuId::PersonalLink);
                }
            }
            SessionEvent::Record(record) => {
                if let Some(Overlay::Record(screen)) = &mut self.overlays.open {
                    screen.receive(*record)
                }
            }
            SessionEvent::Error(failure) => {
                if let Some(Overlay::Record(screen)) = &mut self.overlays.open {
                    screen.show_error(&failure.message);
                }
                if self.overlays.menu_id() == Some(MenuId::PersonalLinkPending) {
                    self.overlays.open = None;
                }
                self.log.add(Tone::Bad, failure.message);
            }
            SessionEvent::ConsentRequested => {
                self.outputs.extend(cx.settings.bell.then_some(Output::Sound(Sound::Bell)))
            }
            SessionEvent::TunnelChanged if self.sharing.host.is_some() => self.handle_own_tunnel_change(cx),
            SessionEvent::ActHeld(_) | SessionEvent::ActDone(_) | SessionEvent::TunnelChanged => {}
        }
    }

    /// On the hearth's screen, the first Esc only puts that screen away.
    pub(crate) fn keys_to_menu_choice(&self, cx: Context<'_>, choice: char) -> String {
        if cx.settings.is_touch() {
            return "see the menu".into();
        }
        let first = if self.hearth.is_shown(cx) { "Esc, " } else { "" };
        format!("{first}{}, then {choice}", cx.key(Command::Menu))
    }

    fn handle_own_tunnel_change(&mut self, cx: Context<'_>) {
        if cx.game.tunnel.url.is_none() {
            self.log.add(Tone::Notable, "The tunnel is down, so friends outside this network cannot join.");
        } else if self.overlays.menu_id() == Some(MenuId::Invite) {
            self.copy_invite_link();
        } else {
            let advice = format!(
                "The tunnel is open, and its link may be new. To send it: {}.",
                self.keys_to_menu_choice(cx, 'i')
            );
            self.log.add(Tone::Notable, advice);
            self.outputs.extend(cx.settings.bell.then_some(Output::Sound(Sound::Bell)));
        }
    }

    /// `before` is the previous view. It is `None` just after joining, reconnecting or seeking in a replay.
    pub(crate) fn handle_view_change(&mut self, cx: Context<'_>, before: Option<&View>, events: &[Event]) {
        self.animations.add_events(before, cx.view, events, cx.me.id, cx.now);
        self.outputs
            .extend(events.iter().filter_map(|event| Sound::for_event(event, cx.me.id)).map(Output::Sound));
        if cx.game.me().is_none() {
            return;
        }
        if is_new_floor(events) {
            (self.guards.step_warning, self.mouse.hover) = (None, None);
            self.hearth = HearthScreen::new(before.is_some_and(|view| view.party.lesson_step.is_some()));
        }
        self.guards.handle_view_change(cx, before, events);
        let is_first_view = !std::mem::replace(&mut self.has_had_view, true);
        self.overlays.handle_view_change(cx, events, is_first_view);
        self.log.add_view_change(cx, before, events, is_first_view, self.hearth.is_shown(cx));
        self.quick_slots.update(cx);
        let progress = self.auto_mover.handle_view_change(cx, before, events);
        self.handle_progress(cx, progress);
    }

    pub(crate) fn advance_auto_move(&mut self, cx: Context<'_>) {
        let progress = self.auto_mover.advance(cx);
        self.handle_progress(cx, progress);
    }

    fn handle_progress(&mut self, cx: Context<'_>, progress: Option<Progress>) {
        match progress {
            // A follower stops to vote. If an overlay is open, only the top line asks.
            Some(Progress::Step(Action::Descend)) if cx.is_asked_to_vote() => {
                self.auto_mover.cancel();
                if self.overlays.open.is_none() {
                    self.open_menu(cx, MenuId::VoteAtStairs);
                }
            }
            Some(Progress::Step(action)) => self.outputs.push(Output::Act(action)),
            Some(Progress::Stopped { block_held_key, then }) => {
                if block_held_key {
                    self.guards.repeat.arm();
                }
                self.handle_intent(cx, then);
            }
            None => {}
        }
    }

    /// Updates the lag meter, turn alert, tips and menus. Call it after each live game event.
    pub(crate) fn refresh(&mut self, cx: Context<'_>, after_message: bool) {
        self.lag.update(cx.game, after_message, cx.now);
        if self.turn_alert.update(cx) && cx.settings.bell {
            self.outputs.push(Output::Sound(Sound::Bell));
        }
        self.tips.update(cx, self.auto_mover.current().is_some());
        if let Some(slots) = self
            .quick_slots
            .take_change()
            .filter(|_| cx.game.server_accepts("quick_slots") && !cx.game.is_spectator)
        {
            self.send(ClientMessage::QuickSlots { slots });
        }
        if after_message {
            self.rebuild_menu(cx);
        }
        while let Some(menu) = self.overlays.auto_open.next(cx, self.overlays.open.as_ref()) {
            if menu == MenuId::Main {
                self.guards.repeat.arm();
            }
            self.open_menu(cx, menu);
        }
    }

    /// What the player is aiming and where the hero is walking, for friends to see.
    pub(crate) fn intention(&self, cx: Context<'_>) -> Intend {
        let aim = self.overlays.cursor().and_then(|cursor| cursor.aimed_action(cx));
        let path = self.auto_mover.current().map_or(&[][..], AutoMove::path);
        Intend::new(aim, path.iter().rev().copied().collect())
    }

    pub(crate) fn deadline(&self, cx: Context<'_>) -> Option<Instant> {
        let has_countdown = cx.game.table().is_some_and(|table| {
            table.stairs_ms.is_some() || table.awaited.iter().any(|countdown| countdown.ms.is_some())
        });
        let deadlines = [
            has_countdown.then(|| cx.now + COUNTDOWN_REDRAW),
            self.lag.overdue_at().filter(|&at| at > cx.now),
            self.animations
                .deadline(cx.view, cx.settings.reduced_motion, cx.now)
                .filter(|_| cx.settings.page.is_none()),
            self.animations.next_ping_end(cx.now),
            self.auto_mover.deadline(),
            self.turn_alert.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }
}

fn is_new_floor(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Arrived { .. }))
}
