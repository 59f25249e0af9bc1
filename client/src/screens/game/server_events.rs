//! Where a frame from the server goes, and what comes of it.

use std::time::Instant;

use protocol::{ClientMessage, Event, HeroState, RefusalCode, Role, View};

use super::log::Tone;
use super::menus::invite::invite;
use super::text::narrate;
use super::{GameScreen, Overlay, Part, menus};
use crate::address::ServerLocation;
use crate::session::SessionEvent;
use crate::settings::keymap::Command;
use crate::sound::Sound;

impl GameScreen {
    pub(super) fn hear(&mut self, frame: &str, now: Instant) {
        self.session.handle_frame(frame, now).into_iter().for_each(|news| self.take_news(news, now));
    }

    fn take_news(&mut self, news: SessionEvent, now: Instant) {
        match news {
            SessionEvent::ViewChanged { before, events } => {
                if let Some(view) = self.session.view() {
                    let you = self.session.me().map(|me| me.id).unwrap_or_default();
                    self.animations.add_events(before.as_deref(), view, &events, you, now);
                    self.hindsight.follow(before.as_deref(), view, you, &events);
                    self.sounds.extend(events.iter().filter_map(|event| Sound::for_event(event, you)));
                }
                let is_first = self.log.is_empty();
                self.take_change(before.as_deref(), &events);
                if is_first && self.offers_personal_link && self.part == Part::Player {
                    self.session.send(&ClientMessage::PersonalLink { revoke: false });
                    let menu = self.key(Command::Menu);
                    self.log.add(
                        Tone::Notable,
                        format!("To keep this hero, save your personal link: {menu}, then L."),
                    );
                }
                self.follow_view(&events);
                self.steer_by(before.as_deref(), &events);
                if let Some(rematch) = self.rematch.take() {
                    rematch.arrange(&mut self.session);
                }
            }
            SessionEvent::Ping(ping) => {
                let Some((view, me)) = self.seat() else { return };
                let Some(by) = view.hero(ping.by) else { return };
                let (seat, text) = (by.seat, narrate::ping(view, me, by, ping.at));
                self.animations.add_ping(seat, ping.at, now);
                self.sounds.insert(Sound::Ping);
                self.log.add(Tone::Voice(seat), text);
            }
            SessionEvent::Refused(refused) if self.excuses(&refused) => {}
            SessionEvent::Refused(refused) => match refused.code {
                RefusalCode::Replaced | RefusalCode::Cancelled => {}
                RefusalCode::Unavailable => self.warn(refused.message),
                _ => self.log.add(Tone::Faint, refused.message),
            },
            SessionEvent::Chat(chat) if chat.operator => {
                self.log.add(Tone::Notable, format!("Announcement. {}", chat.text))
            }
            SessionEvent::Chat(chat) if chat.spectator && self.mutes_spectators => {}
            SessionEvent::Chat(chat) if chat.spectator => {
                self.log.add(Tone::Faint, format!("(watching) {}: {}", chat.from, chat.text))
            }
            SessionEvent::Chat(chat) => {
                let speaker =
                    self.session.view().and_then(|view| view.heroes().find(|hero| *hero.name == chat.from));
                self.log.add(
                    Tone::Voice(speaker.map_or(0, |hero| hero.seat)),
                    format!("{}: {}", chat.from, chat.text),
                );
            }
            SessionEvent::PersonalCode(code) => self.take_personal_code(code),
            SessionEvent::Error(failure) => {
                if self.shows_personal_link() && self.personal_code.is_none() {
                    self.overlay = None;
                }
                self.warn(failure.message);
            }
            SessionEvent::ActHeld(_) => self.take_back_held_step(),
            SessionEvent::PatienceChanged(ms) => {
                self.log.add(Tone::Notable, format!("Patience is now {}.", menus::duration(ms)))
            }
            SessionEvent::ActDone(_) => {}
        }
    }

    fn take_change(&mut self, before: Option<&View>, events: &[Event]) {
        let (Some(view), Some(me)) = (self.session.view(), self.session.me()) else { return };
        let mine = |event: &Event| matches!(*event, Event::Alarm { hero, .. } if hero == me.id);
        if before.is_none() || events.iter().any(mine) {
            self.repeat.arm();
        }
        let first_sight = self.log.is_empty();
        if before.is_none() {
            self.log.add(
                Tone::Notable,
                if first_sight { narrate::arrival(view) } else { "You are connected again.".into() },
            );
        }
        for (tone, text) in narrate::narrate(before.unwrap_or(view), view, self.you(), events) {
            self.log.add(tone, text);
        }
        let may_choose = view.sheet(self.you()).is_some_and(|sheet| sheet.may_change_class)
            && menus::hero::all_classes(view).count() > 1;
        self.class_offer_due = may_choose && (first_sight || self.class_offer_due);
        let founded = self.target.server != ServerLocation::Local
            && self.target.creates_private_game()
            && view.heroes().count() == 1;
        if first_sight && (self.hosting.is_some() || founded && view.party.role == Role::Hearth) {
            self.overlay = Some(Overlay::Menu(invite(self)));
        }
    }

    /// Keeps what is open true to the view, and closes what has lost its meaning.
    fn follow_view(&mut self, events: &[Event]) {
        let arrived = events.iter().any(|event| matches!(event, Event::Arrived { .. }));
        self.warning.take_if(|_| arrived);
        self.notice.take_if(|_| arrived);
        self.hover.take_if(|_| arrived);
        self.session
            .view()
            .zip(self.session.me())
            .into_iter()
            .for_each(|(view, me)| self.quick.follow(view, me.id));
        self.overlay = match (self.overlay.take(), self.seat()) {
            (Some(Overlay::Cursor(mut cursor)), Some((view, me))) => {
                cursor.follow(view, me);
                let able = cursor.aiming.is_none() || me.state == HeroState::Standing;
                (able && !arrived).then_some(Overlay::Cursor(cursor))
            }
            (Some(Overlay::Hearth(old)), Some((view, _))) => (view.party.role == Role::Hearth)
                .then(|| Overlay::Hearth(menus::hero::classes(self).with_position_of(&old))),
            (other, _) => other,
        };
    }
}
