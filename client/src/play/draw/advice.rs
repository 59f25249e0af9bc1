//! What a key would do where the hero stands.

use protocol::{Item, Role};

use super::Scene;
use crate::play::describe::{self, the};
use crate::play::keymap::{Command, key_for};
use crate::play::nearby;
use crate::ui;

/// The most pressing first.
pub(super) fn advice(scene: Scene<'_>) -> Vec<String> {
    let Scene { view, me, .. } = scene;
    let key = |command, what: &str| format!("{} {what}", key_for(command));
    let hearth = view.party.role == Role::Hearth;
    let sheet = view.sheet(me.id);
    let fire = (view.party.bearer == Some(me.id)).then(|| match nearby::catchers(view, me).first() {
        Some(friend) => key(Command::PassFire, &format!("throws the fire to {}", ui::clip(&friend.name, 12))),
        None => "You bear the fire: run!".into(),
    });
    let lift = nearby::fallen_beside(view, me).map(|friend| {
        let price = if me.danger { ", for an ember" } else { "" };
        key(Command::Lift, &format!("raises {}{price}", ui::clip(&friend.name, 12)))
    });
    let on_stairs = view.tile(me.pos()).is_some_and(|tile| tile.stairs) && view.party.call.is_none();
    let fixture =
        nearby::fixtures(view, me, me.pos()).first().map(|prop| format!("uses {}", the(&prop.name)));
    [
        fire,
        lift,
        hearth.then(|| key(Command::Descend, "says you are ready")),
        hearth.then(|| key(Command::Class, "class, difficulty")),
        (on_stairs && !hearth).then(|| key(Command::Descend, "takes the stairs")),
        underfoot(scene),
        fixture.map(|what| key(Command::PickUp, &what)),
        sheet.filter(|sheet| !sheet.offer.is_empty()).map(|_| key(Command::Perk, "chooses a perk")),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn underfoot(Scene { view, me, .. }: Scene<'_>) -> Option<String> {
    let take = key_for(Command::PickUp);
    let item = match nearby::items_on(view, me.pos()).collect::<Vec<&Item>>()[..] {
        [] => return None,
        [item] => item,
        ref several => return Some(format!("{take} chooses among {} things", several.len())),
    };
    let label = the(&describe::item_label(view, item));
    Some(match (item.price, &item.picked_by) {
        (Some(price), _) if price > view.party.gold => format!("Too dear: {label}"),
        (Some(_), _) => format!("{take} buys {label}"),
        (_, Some(heroes)) if heroes.contains(&me.id) => "You have had your pick of these".into(),
        (_, Some(_)) => format!("{take} takes {label} as your one pick"),
        _ => format!("{take} picks up {label}"),
    })
}
