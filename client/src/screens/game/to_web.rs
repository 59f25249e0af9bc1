//! Describes the game screen for a page.

use protocol::{Dir, Role, Status, View};
use tactics::KnownMap;

use super::menus::fork;
use super::panels::{Details, Guide, web_buttons, web_lists};
use super::{Context, GameScreen, MenuId, Overlay, RouteMap, TurnAlert, prediction};
use crate::input::{ClickTarget, Key};
use crate::settings::keymap::Command;
use crate::ui::TEXT;
use crate::web::{Block, Button, Chat, Dialog, ESCAPE, Floor, Map, Music, Panels, Steps, Text, WebScreen};

const LOG_PARAGRAPHS: usize = 16;
/// How many steps a page may draw ahead. A held key takes about this many in a slow round trip.
const MAX_STEPS_AHEAD: usize = 4;

impl GameScreen {
    pub(crate) fn to_web(&self, cx: Context<'_>) -> WebScreen {
        let predicted = prediction::predicted_view(cx);
        let cx = prediction::with_prediction(cx, predicted.as_ref());
        let is_overview = matches!(self.overlays.open, Some(Overlay::Overview));
        let mut map = Map::new(&self.scene(cx), self.animations.unfinished(cx.now), is_overview);
        map.steps = self.steps_to_draw_ahead(cx);

        WebScreen {
            dialog: self.dialog(cx),
            floor: Some(Floor { tiles: cx.view.tiles.clone(), legend: cx.view.legend.clone() }),
            map: Some(map),
            panels: Some(self.panels(cx)),
            music: music(cx.view),
            back: self.back(cx),
            is_awaited: self.turn_alert != TurnAlert::Idle,
            ..WebScreen::default()
        }
    }

    /// A stray swipe must not leave the game, so the first Back in a run only asks.
    fn back(&self, cx: Context<'_>) -> Option<ClickTarget> {
        match self.overlays.open {
            Some(Overlay::Menu(MenuId::Quit, _)) => None,
            Some(_) => Some(ESCAPE),
            None if self.hearth.is_shown(cx) && !cx.is_away() => Some(ESCAPE),
            None if cx.game.is_spectator || cx.view.status != Status::Playing => None,
            None => Some(ClickTarget::Command(cx.key(Command::Quit))),
        }
    }

    fn dialog(&self, cx: Context<'_>) -> Option<Dialog> {
        let qr_code = || self.sharing.best_link().and_then(|link| Block::qr_code(&link.url));
        Some(match &self.overlays.open {
            None | Some(Overlay::Chat) if self.hearth.is_shown(cx) && !cx.is_away() => {
                self.hearth.to_web(cx, &self.sharing)
            }
            // Only a terminal can host, so only a terminal is asked for a public URL.
            None
            | Some(
                Overlay::Chat
                | Overlay::Cursor(_)
                | Overlay::Diagonal(_)
                | Overlay::Overview
                | Overlay::UrlPrompt(_),
            ) => return None,
            Some(Overlay::Help(help)) => help.to_web(&cx.settings.keys),
            Some(Overlay::Menu(_, menu)) => menu.into(),
            Some(Overlay::Options(options)) => options.menu().into(),
            Some(Overlay::Record(record)) => record.menu_on_top().into(),
            Some(Overlay::QrCode) => {
                let caption = Block::paragraph("Point a phone's camera at this.", TEXT);
                Dialog { blocks: qr_code().into_iter().chain([caption]).collect(), ..Dialog::new("QR code") }
            }
            Some(Overlay::History(_)) => {
                let mut blocks: Vec<_> =
                    self.log.latest().map(|(_, it)| Block::Text(Text::all(&it))).collect();
                blocks.reverse();
                Dialog { blocks, starts_at_end: true, ..Dialog::new("Log") }
            }
            Some(Overlay::Route(_)) => {
                let vote = fork::may_vote(cx).then(|| Button::key("see the ways, and vote", Key::Enter));
                let floor = Button::key("floor map", cx.key(Command::Route));
                Dialog { buttons: vote.into_iter().chain([floor]).collect(), ..RouteMap::to_web(cx) }
            }
        })
    }

    fn panels(&self, cx: Context<'_>) -> Panels {
        let (details, shows_hearth) =
            (Details::of(cx, self.overlays.cursor(), self.hover()), self.hearth.is_shown(cx));
        let mut log: Vec<_> =
            self.log.latest().take(LOG_PARAGRAPHS).map(|(nth, it)| (nth, Text::all(&it))).collect();
        log.reverse();
        Panels {
            banner: self.banner(cx).to_web(),
            guide: Guide::of(cx, &self.tips)
                .map(|guide| guide.to_web(|command| web_buttons::label(cx, command))),
            party: web_lists::party(cx),
            in_sight: web_lists::in_sight(cx),
            boss: web_lists::boss(cx),
            details: details.map(|details| details.to_web()).unwrap_or_default(),
            controls: Some(web_buttons::controls(cx, &self.overlays, &self.quick_slots, shows_hearth)),
            chat: Chat { is_open: self.is_chatting(), text: self.overlays.chat.field.text().into() },
            log,
        }
    }

    /// `None` if a move key or a tap on a neighbouring cell might be anything but a plain step.
    fn steps_to_draw_ahead(&self, cx: Context<'_>) -> Option<Steps> {
        let is_playing = !cx.game.is_spectator && !cx.is_away() && cx.view.status == Status::Playing;
        let has_the_keys = self.overlays.open.is_none() && !self.hearth.is_shown(cx);
        let most = prediction::certain_steps(cx).min(MAX_STEPS_AHEAD);
        if most == 0 || !is_playing || !has_the_keys || self.auto_mover.current().is_some() {
            return None;
        }
        let (known_map, reach) = (KnownMap::new(cx.view), most as i16);
        let near = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| cx.me.pos().offset(dx, dy)));
        let keys = |dir: Dir| {
            cx.settings.keys.keys(Command::Move(dir)).map(move |key| (key.to_string(), dir.delta()))
        };
        Some(Steps {
            safe: near.filter(|&pos| prediction::is_safe_step(cx, &known_map, pos)).collect(),
            most,
            keys: Dir::ALL.into_iter().flat_map(keys).collect(),
        })
    }
}

/// An act ends with its boss.
fn music(view: &View) -> Music {
    let bosses_beaten =
        view.route.visited.iter().rev().skip(1).filter(|stop| stop.role == Role::Arena).count();
    match view.party.role {
        Role::Hearth => Music::Hearth,
        Role::Flight => Music::Flight,
        _ => [Music::ActOne, Music::ActTwo, Music::ActThree, Music::ActFour][bosses_beaten % 4],
    }
}
