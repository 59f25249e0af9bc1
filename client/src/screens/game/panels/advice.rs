//! What a key would do where the hero stands.

use protocol::{HeroState, Item, Role};

use super::Scene;
use crate::screens::game::nearby;
use crate::screens::game::text::describe::the;
use crate::screens::game::text::{describe, narrate};
use crate::settings::keymap::Command;
use crate::ui;

/// In percent of full health.
const BADLY_HURT: u64 = 33;

pub(super) struct Advice {
    pub text: String,
    pub command: Option<Command>,
}

impl From<String> for Advice {
    fn from(text: String) -> Self {
        Self { text, command: None }
    }
}

impl Scene<'_> {
    fn advise(self, command: Command, what: &str) -> Advice {
        Advice { text: format!("{} {what}", self.key(command)), command: Some(command) }
    }
}

/// The most pressing first.
pub(super) fn advice(scene: Scene<'_>) -> Vec<Advice> {
    let Scene { view, me, .. } = scene;
    let key = |command, what: &str| scene.advise(command, what);
    let hearth = view.party.role == Role::Hearth;
    let sheet = view.sheet(me.id);
    let fire = (view.party.bearer == Some(me.id)).then(|| match nearby::catchers(view, me).first() {
        Some(friend) => key(Command::PassFire, &format!("throws the fire to {}", ui::clip(&friend.name, 12))),
        None => key(Command::Descend, "runs for the stairs with the fire"),
    });
    let lift = nearby::fallen_beside(view, me).map(|friend| {
        let name = ui::clip(&friend.name, 12);
        match (me.danger, view.party.embers) {
            (true, 0) => without_embers(&name),
            (true, _) => key(Command::Lift, &format!("lifts {name}, for an ember")),
            (false, _) => key(Command::Lift, &format!("lifts {name}")),
        }
    });
    let fallen = view.heroes().find(|hero| hero.state == HeroState::Down && hero.id != me.id);
    let rescue =
        fallen.map(|friend| ui::clip(&friend.name, 12)).map(|name| match (me.danger, view.party.embers) {
            (true, 0) => without_embers(&name),
            _ => key(Command::Lift, &format!("goes to lift {name}")),
        });
    let badly_hurt = nearby::health_share(me.hp, me.max_hp) < BADLY_HURT;
    let heal = (badly_hurt && nearby::healing(view, me).is_some()).then(|| key(Command::Heal, "heals you"));
    let on_stairs = view.tile(me.pos()).is_some_and(|tile| tile.stairs) && view.party.call.is_none();
    let way_out = (view.party.role == Role::Flight).then(|| nearby::stairs(view)).flatten();
    let way_out = way_out.filter(|&stairs| me.pos().steps_to(stairs) > 2);
    let fixture =
        nearby::fixtures(view, me, me.pos()).first().map(|prop| format!("uses {}", the(&prop.name)));
    [
        fire,
        lift.or(rescue),
        heal,
        way_out.map(|stairs| format!("Stairs: {}", narrate::bearing(me.pos(), stairs)).into()),
        hearth.then(|| key(Command::Descend, "says you are ready")),
        hearth.then(|| key(Command::Class, "class, difficulty")),
        (on_stairs && !hearth).then(|| key(Command::Descend, "takes the stairs")),
        underfoot(scene),
        fixture.map(|what| key(Command::PickUp, &what)),
        sheet.filter(|sheet| !sheet.offer.is_empty()).map(|_| key(Command::Perk, "chooses a perk")),
        nearby::spare_armour(view, me)
            .map(|armour| key(Command::Pack, &format!("to wear {}", the(&armour.name)))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn without_embers(fallen: &str) -> Advice {
    format!("No embers: win or get clear, then lift {fallen}").into()
}

fn underfoot(scene @ Scene { view, me, .. }: Scene<'_>) -> Option<Advice> {
    let take = |what: String| scene.advise(Command::PickUp, &what);
    let item = match nearby::items_on(view, me.pos()).collect::<Vec<&Item>>()[..] {
        [] => return None,
        [item] => item,
        ref several => return Some(take(format!("chooses among {} things", several.len()))),
    };
    let label = the(&describe::item_label(view, item));
    Some(match (item.price, &item.picked_by) {
        (Some(price), _) if price > view.party.gold => format!("Too dear: {label}").into(),
        (Some(_), _) => take(format!("buys {label}")),
        (_, Some(heroes)) if heroes.contains(&me.id) => {
            String::from("You have had your pick of these").into()
        }
        (_, Some(_)) => take(format!("takes {label} as your one pick")),
        _ => take(format!("picks up {label}")),
    })
}
