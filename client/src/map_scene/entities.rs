use protocol::{Entity, Event, Flag, Hero, Id, Kind, Pos, Team, View};

pub(crate) struct MapEntity<'a> {
    pub id: Id,
    pub pos: Pos,
    pub figure: Figure<'a>,
    pub is_invulnerable: bool,
    pub is_elite: bool,
}

pub(crate) enum Figure<'a> {
    Prop { kind: &'a Kind, is_used_by_me: bool },
    Item(&'a Kind),
    Monster(&'a Kind, Team),
    Hero(&'a Hero, Option<Emphasis>),
}

pub(crate) enum Emphasis {
    FireBearer,
    MeAmongOthers,
}

pub(super) fn back_to_front(view: &View, me: Id) -> Vec<MapEntity<'_>> {
    let on_map = view.entities.iter().filter_map(|entity| {
        let pos = entity.pos()?;
        let figure = figure(view, me, entity, pos)?;
        let is_elite = entity.as_monster().is_some_and(|monster| monster.elite.is_some());
        Some(MapEntity {
            id: entity.id(),
            pos,
            figure,
            is_invulnerable: is_invulnerable(view, entity),
            is_elite,
        })
    });
    let mut entities: Vec<_> = on_map.collect();
    entities.sort_by_key(|entity| match entity.figure {
        Figure::Prop { .. } => 0,
        Figure::Item(_) => 1,
        Figure::Monster(..) | Figure::Hero(..) => 2,
    });
    entities
}

fn figure<'a>(view: &View, me: Id, entity: &'a Entity, pos: Pos) -> Option<Figure<'a>> {
    let is_important = || view.is_harmful(pos) || view.tile(pos).is_some_and(|tile| tile.stairs);
    let has_company = || view.heroes().count() > 1 || view.monsters().any(|other| other.team != Team::Foe);
    Some(match entity {
        // Scenery, such as a corpse, must not hide stairs or danger.
        Entity::Prop(prop) if prop.used_by.is_none() && is_important() => return None,
        Entity::Prop(prop) => Figure::Prop {
            kind: &prop.look,
            is_used_by_me: prop.used_by.iter().flatten().any(|&id| id == me),
        },
        Entity::Item(item) => Figure::Item(&item.look),
        Entity::Monster(monster) => Figure::Monster(&monster.look, monster.team),
        Entity::Hero(hero) if view.party.bearer == Some(hero.id) => {
            Figure::Hero(hero, Some(Emphasis::FireBearer))
        }
        Entity::Hero(hero) => {
            Figure::Hero(hero, (hero.id == me && has_company()).then_some(Emphasis::MeAmongOthers))
        }
        _ => return None,
    })
}

pub(super) fn is_invulnerable(view: &View, entity: &Entity) -> bool {
    let mut looks = kind_and_conditions(entity).filter_map(|kind| view.look(kind));
    matches!(entity, Entity::Hero(_) | Entity::Monster(_))
        && looks.any(|look| look.traits.flags.contains(&Flag::Invulnerable))
}

pub(super) fn kind_and_conditions(entity: &Entity) -> impl Iterator<Item = &Kind> {
    let conditions = match entity {
        Entity::Hero(hero) => &hero.conditions[..],
        Entity::Monster(monster) => &monster.conditions,
        _ => &[],
    };
    entity.look().into_iter().chain(conditions.iter().map(|condition| &condition.look))
}

/// Whether `event` is the damage by which a creature kills itself. Its amount means nothing, so it is not shown.
pub(crate) fn is_self_destruction(before: &View, events: &[Event], event: &Event) -> bool {
    let &Event::Hurt { target, ref cause, .. } = event else { return false };
    before.entity(target).is_some_and(|it| it.name() == &**cause) && events.contains(&Event::Died { target })
}
