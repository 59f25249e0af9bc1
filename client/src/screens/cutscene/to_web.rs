use std::time::Instant;

use protocol::{Rgb, View};
use ratatui::style::Color;

use super::timeline::Actor;
use super::{Cutscenes, KEYS, Showing, rejoin_recap, warning};
use crate::session::GameState;
use crate::web::{Button, Cutscene, CutsceneActor, ESCAPE, Icon, WebScreen};

/// The cells between two heroes of the party. A sprite is wider than a glyph.
const HERO_SPACING: i16 = 4;

impl Cutscenes {
    /// Puts the current cutscene or recap, if there is one, over the game.
    pub(crate) fn cover(&self, screen: &mut WebScreen, game: &GameState, now: Instant) {
        let (Some(showing), Some(view)) = (&self.showing, &game.view) else { return };
        (screen.back, screen.dialog) = (Some(ESCAPE), None);
        screen.map.iter_mut().for_each(|map| map.steps = None);
        let Showing::Cutscene(playback) = showing else {
            return screen.dialog = Some(rejoin_recap::to_web(view, game));
        };
        let frame = playback.timeline.at(playback.time(now), view);
        screen.cutscene = Some(Cutscene {
            title: frame.title.into(),
            actors: frame.actors.iter().flat_map(|actor| actors(view, actor)).collect(),
            typed_chars: frame.typed_chars.min(frame.line.chars().count()),
            line: frame.line,
            warning: warning(game),
            buttons: KEYS.map(|(label, key)| Button::key(label, key)).into(),
        });
    }
}

/// The party becomes one actor for each hero. Any other actor has the sprite `SCENE.ACTOR`.
fn actors(view: &View, actor: &Actor<'_>) -> Vec<CutsceneActor> {
    let scene = view.party.scene.as_ref().map_or("", |scene| scene.as_str());
    let icons: Vec<_> = match actor.name {
        "party" => view.heroes().map(|hero| Icon::hero(view, hero)).collect(),
        name => vec![Icon::of(&format!("{scene}.{name}").as_str().into())],
    };
    let each = (0..).zip(icons).zip(&actor.parts).map(|((nth, icon), &(glyphs, color))| CutsceneActor {
        name: format!("{} {nth}", actor.name),
        icon,
        at: (actor.at.0.saturating_add(nth * HERO_SPACING), actor.at.1),
        glyphs: glyphs.into(),
        color: if let Color::Rgb(red, green, blue) = color { Rgb(red, green, blue) } else { Rgb::default() },
        flash: actor.flash,
    });
    each.collect()
}
