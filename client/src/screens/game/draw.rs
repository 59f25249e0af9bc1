//! Draws the game screen's panels and its open overlay.

use std::cell::RefCell;

use protocol::Status;
use ratatui::prelude::*;
use tactics::AutoMove;

use super::controls::cell_of;
use super::layout::ScreenLayout;
use super::overlay::Overlay;
use super::panels::{self, Banner, Details, Guide, Sidebar};
use super::{Context, GameScreen, MenuId, TurnAlert, prediction};
use crate::input::ClickTarget;
use crate::map_scene::{MapScene, SceneInput, SightCache};
use crate::render;
use crate::render::viewport::MapArea;
use crate::ui::{ColoredText, Memo, Menu, PanelCache, QrCode};

/// A window with room for the hearth's screen and this many rows more also shows the hearth's room.
const HEARTH_ROOM_ROWS: u16 = 11;
const HEARTH_SCREEN_ROWS: u16 = 24;
/// A window that has this many rows to spare shows the QR code over the invitation.
const INVITATION_ROWS: u16 = 20;

/// The parts of the last frame that the next one can use again.
#[derive(Default)]
pub(super) struct FrameCache {
    sights: RefCell<SightCache>,
    sidebar: PanelCache<Vec<Line<'static>>>,
    log: PanelCache<Vec<ColoredText>>,
    guide: PanelCache<Guide>,
    guide_height: Memo<(Guide, u16), u16>,
}

impl GameScreen {
    pub(crate) fn draw(&self, cx: Context<'_>, frame: &mut Frame<'_>) {
        let predicted = prediction::predicted_view(cx);
        let cx = prediction::with_prediction(cx, predicted.as_ref());
        let (overlays, hit_map, window) = (&self.overlays, &self.mouse.hit_map, frame.area());
        let (mut layout, scene) = (ScreenLayout::new(window, cx.settings.square_cells), self.scene(cx));
        let (middle, shows_hearth) = (layout.middle, self.hearth.is_shown(cx));
        hit_map.clear();

        self.banner(cx).draw(frame.buffer_mut(), layout.banner, hit_map);
        let is_in_fight = cx.view.status == Status::Playing && !shows_hearth && cx.is_threatened();
        let menu_area = match overlays.menu_width() {
            // The invitation needs its full width, since a link that is wrapped is hard to copy.
            Some(_) if is_in_fight && overlays.menu_id() != Some(MenuId::Invite) => layout.take_beside_map(),
            Some(width) if !shows_hearth => layout.take_over_map(width),
            _ => middle,
        };
        if shows_hearth {
            self.draw_hearth(cx, &scene, frame, &layout);
        } else {
            self.draw_dungeon(cx, &scene, frame, &mut layout);
        }

        let buffer = frame.buffer_mut();
        match &overlays.open {
            None | Some(Overlay::Chat | Overlay::Cursor(_) | Overlay::Diagonal(_)) => {}
            Some(Overlay::Overview) => {
                hit_map.clear();
                for (point, cell) in render::overview::draw(&scene, cx.settings.theme, buffer, middle) {
                    hit_map.add_cell(point, ClickTarget::Cell(cell));
                }
            }
            Some(Overlay::Route(route)) => route.draw(cx, buffer, middle),
            Some(Overlay::History(history)) => history.draw(&self.log, cx.game, buffer, middle),
            Some(Overlay::Help(help)) => help.draw(&cx.settings.keys, buffer, window),
            Some(Overlay::Record(record)) => record.draw(buffer, middle),
            Some(Overlay::Options(options)) => options.draw(buffer, menu_area),
            Some(Overlay::QrCode) => return self.draw_qr_code(cx, buffer, middle),
            Some(Overlay::Menu(MenuId::Invite, menu)) => {
                let rest =
                    self.qr_code(cx).and_then(|code| code.draw_above(buffer, menu_area, INVITATION_ROWS));
                menu.draw(buffer, rest.unwrap_or(menu_area))
            }
            Some(Overlay::Menu(_, menu)) => menu.draw(buffer, menu_area),
            Some(Overlay::UrlPrompt(prompt)) => prompt.draw(frame, middle),
        }
        panels::key_hints::draw(cx, overlays, shows_hearth, frame, layout.key_hints, hit_map);
    }

    pub(super) fn banner<'a>(&'a self, cx: Context<'a>) -> Banner<'a> {
        Banner {
            cx,
            lag: &self.lag,
            auto_mover: &self.auto_mover,
            overlay: self.overlays.open.as_ref(),
            guards: &self.guards,
            hearth: self.hearth.is_shown(cx).then_some(&self.hearth),
            is_alerting: self.turn_alert == TurnAlert::Alerting,
        }
    }

    pub(super) fn scene<'a>(&'a self, cx: Context<'a>) -> MapScene<'a> {
        let input = SceneInput {
            view: cx.view,
            me: cx.me,
            cursor: self.overlays.cursor().map(|cursor| cursor.on_map(cx)),
            hover: self.hover().and_then(|target| cell_of(target, cx.view)),
            route: self.auto_mover.current().map(AutoMove::path),
            intentions: cx.view.heroes().filter_map(|hero| Some((hero, cx.intention_of(hero)?))).collect(),
            warning: self.guards.step_warning.as_ref().map(|warning| warning.cell),
            animations: &self.animations,
            reduced_motion: cx.settings.reduced_motion,
            now: cx.now,
        };
        MapScene::new(&input, &mut self.last_frame.sights.borrow_mut())
    }

    fn qr_code(&self, cx: Context<'_>) -> Option<QrCode> {
        QrCode::new(&self.sharing.best_link()?.url, cx.settings.theme)
    }

    /// The code covers the top line only if it must.
    fn draw_qr_code(&self, cx: Context<'_>, buffer: &mut Buffer, middle: Rect) {
        let window = buffer.area;
        let why = match self.qr_code(cx) {
            Some(code) => match [middle, window].into_iter().find(|area| code.fits(*area)) {
                Some(area) => {
                    return code.draw_with_caption(
                        buffer,
                        area,
                        "Point a phone's camera at this. Any key closes it.",
                    );
                }
                None => format!("The code needs a window of {} or more.", code.size()),
            },
            None => "The code needs Unicode signs, which the options can turn on.".into(),
        };
        Menu::<()>::new("QR code").text(why).draw(buffer, middle);
    }

    pub(super) fn hover(&self) -> Option<ClickTarget> {
        self.mouse.hover.filter(|_| self.overlays.open.is_none())
    }

    fn draw_log(&self, cx: Context<'_>, buffer: &mut Buffer, area: Rect) {
        let paragraphs = self.log.shown_paragraphs(cx.game).take(area.height.into()).collect();
        self.last_frame.log.draw(paragraphs, buffer, area, |it, buffer| panels::log::draw(it, buffer, area));
        self.mouse.hit_map.add(area, ClickTarget::Log);
    }

    fn draw_hearth(
        &self,
        cx: Context<'_>,
        scene: &MapScene<'_>,
        frame: &mut Frame<'_>,
        layout: &ScreenLayout,
    ) {
        let rows =
            if layout.middle.height >= HEARTH_ROOM_ROWS + HEARTH_SCREEN_ROWS { HEARTH_ROOM_ROWS } else { 0 };
        let [rect, rest] =
            Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(layout.middle);
        if rows > 0 {
            render::map::draw(
                scene,
                cx.settings.theme,
                frame,
                MapArea { rect, usual_height: rows, ..layout.map },
            );
        }
        let log = self.hearth.draw(cx, &self.sharing, frame.buffer_mut(), rest, &self.mouse.hit_map);
        self.draw_log(cx, frame.buffer_mut(), log);
    }

    fn draw_dungeon(
        &self,
        cx: Context<'_>,
        scene: &MapScene<'_>,
        frame: &mut Frame<'_>,
        layout: &mut ScreenLayout,
    ) {
        let (hit_map, cursor, buffer) = (&self.mouse.hit_map, self.overlays.cursor(), frame.buffer_mut());
        let boss_bar = panels::boss_bar::lines(cx, layout.map.rect);
        let boss_area = layout.take_above_map(boss_bar.len() as u16);
        Text::from(boss_bar).render(boss_area, buffer);

        let (mut details, mut log) = (Details::of(cx, cursor, self.hover()), layout.log);
        let in_place_of_log =
            details.take_if(|_| !layout.is_wide()).map(|details| details.as_paragraphs(log.width));
        // Under a pointer the map must keep still, so only a cursor's details take more than the log's rows.
        if let Some(lines) = in_place_of_log.as_ref().filter(|_| cursor.is_some()) {
            let more = (lines.len() as u16).min(layout.middle.height / 3).saturating_sub(log.height);
            log = log.union(layout.take_above_log(more, log.width));
        } else if let Some(guide) = Guide::of(cx, &self.tips).filter(|_| self.overlays.menu_width().is_none())
        {
            let width = layout.strip_width();
            let height = *self.last_frame.guide_height.get((guide.clone(), width), |_| guide.height(width));
            guide.draw(buffer, layout.take_above_log(height, width), hit_map, &self.last_frame.guide);
        }
        match in_place_of_log {
            Some(lines) => Text::from(lines).render(log, buffer),
            None => self.draw_log(cx, buffer, log),
        }
        let is_hovered = matches!(self.hover(), Some(ClickTarget::Entity(_)));
        Sidebar { cx, quick_slots: &self.quick_slots, details, is_hovered }.draw(
            buffer,
            layout.sidebar,
            hit_map,
            &self.last_frame.sidebar,
        );

        let viewport = render::map::draw(scene, cx.settings.theme, frame, layout.map);
        for point in viewport.area.positions() {
            hit_map.add_cell(point, ClickTarget::Cell(viewport.to_map(point)));
        }
    }
}
