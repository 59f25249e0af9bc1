use std::collections::BTreeMap;
use std::time::Duration;

use protocol::{Entity, Event, Id, Kind, Look, Pos, Rgb, Team, View, line};

use super::{Animation, HealthChange, Missile, Side};
use crate::map_scene::entities::{is_invulnerable, is_self_destruction};

const PARTY_ATTACK: Rgb = Rgb(255, 225, 150);
const FOE_SPELL: Rgb = Rgb(215, 120, 255);
const FOE_SHOT: Rgb = Rgb(255, 120, 100);
const FIRE: Rgb = Rgb(255, 150, 40);
/// A hit on the player's hero counts as heavy if its damage is at least `max_hp` divided by this.
const HEAVY_HIT_DIVISOR: u32 = 4;
/// Missile paths and blasts are capped, so that a malformed event cannot cause unbounded drawing.
const MAX_FLIGHT_CELLS: u32 = 32;
const MAX_BLAST_CELLS: usize = 512;

/// Each animation comes with the delay before it starts.
pub(super) fn animate(before: &View, view: &View, events: &[Event], me: Id) -> Vec<(Animation, Duration)> {
    let (animations, changes, delay) = Default::default();
    let mut animator = Animator { before, view, animations, changes, delay, wand: None };
    let shown = events.iter().filter(|event| !is_self_destruction(before, events, event));
    shown.for_each(|event| animator.handle_event(event));
    animator.add_health_changes(me);
    let was_already =
        |actor: &Entity| before.entity(actor.id()).is_some_and(|old| is_invulnerable(before, old));
    let newly = view.entities.iter().filter(|actor| is_invulnerable(view, actor) && !was_already(actor));
    animator.animations.extend(newly.map(|actor| (Animation::Invulnerable(actor.id()), Duration::ZERO)));
    animator.animations
}

struct Animator<'a> {
    before: &'a View,
    view: &'a View,
    animations: Vec<(Animation, Duration)>,
    /// Each actor's total damage and healing, shown as one number, and the delay before it appears.
    changes: BTreeMap<Id, (HealthChange, Duration)>,
    /// The latest missile's flight time. Animations of what the missile does start after this delay.
    delay: Duration,
    /// Who has just used a wand, and its bolt's colour. Kept until a later event reveals the wand's target.
    wand: Option<(Id, Rgb)>,
}

impl<'a> Animator<'a> {
    fn handle_event(&mut self, event: &Event) {
        match *event {
            Event::Attack { by, target, damage } => self.attack(by, target, damage),
            Event::Cast { by, ref name, ref cells } => self.cast(by, name, cells),
            Event::Threw { by, ref look, at } => self.throw(by, look, at),
            Event::Used { by, ref look } => {
                let aimed = |look: &&Look| {
                    look.item.as_ref().and_then(|item| item.aim).is_some_and(|aim| aim.range > 0)
                };
                self.wand = self.view.look(look).filter(aimed).map(|look| (by, look.color));
            }
            Event::Hurt { target, damage, .. } => self.hurt(target, damage),
            Event::Healed { target, amount } => {
                let change = self.health_change(target);
                change.regained = change.regained.saturating_add(amount);
            }
            Event::Afflicted { target, .. } => self.animate_wand_bolt(target),
            Event::Died { target } => self.die(target),
            Event::Lifted { hero, .. } => self.fire_burst(hero, 1),
            Event::Rekindled => self.view.heroes().for_each(|hero| self.fire_burst(hero.id, 2)),
            Event::TookFire { hero } => {
                if let Some((bearer, at)) = self.before.party.bearer.zip(self.pos(hero)) {
                    self.fly(Missile::Bolt, FIRE, bearer, at);
                }
                self.fire_burst(hero, 1);
            }
            _ => {}
        }
    }

    fn attack(&mut self, by: Id, target: Id, damage: u32) {
        self.delay = Duration::ZERO;
        // Check previous positions too, or a melee hit followed by a step away would be drawn as a shot.
        let adjacent = self.positions(by).any(|from| self.positions(target).any(|to| from.steps_to(to) <= 1));
        if let Some(at) = self.pos(target).filter(|_| !adjacent) {
            let color = if self.side(by) == Side::Party { PARTY_ATTACK } else { FOE_SHOT };
            self.fly(Missile::Shot, color, by, at);
        } else if let Some(towards) = self.pos(target) {
            self.add(Animation::Lunge { actor: by, towards, has_missed: damage == 0 });
        }
        self.hurt(target, damage);
        if damage > 0 && self.is_boss(by) {
            self.health_change(target).is_heavy = true;
        }
        if self.view.entity(target).is_some_and(|target| is_invulnerable(self.view, target)) {
            self.add(Animation::Invulnerable(target));
        }
    }

    fn cast(&mut self, by: Id, name: &str, cells: &[Pos]) {
        (self.delay, self.wand) = (Duration::ZERO, None);
        let cells = cells[..cells.len().min(MAX_BLAST_CELLS)].to_vec();
        let Some(middle) = most_central(&cells) else { return };
        let ability = self.view.legend.values().find(|look| look.ability.is_some() && *look.name == *name);
        let party_color = ability.map_or(PARTY_ATTACK, |look| look.color);
        let color = if self.side(by) == Side::Party { party_color } else { FOE_SPELL };
        // Show no missile for an attack on cells marked in advance, or one whose area touches the caster.
        let marked = self.before.hazards.marks.iter().any(|mark| mark.by == by && *mark.name == *name);
        let origin = self.pos(by).filter(|from| cells.iter().any(|&pos| from.steps_to(pos) <= 1));
        if !marked && origin.is_none() {
            self.fly(Missile::Bolt, color, by, middle);
        }
        self.add(Animation::Blast { color, centre: origin.unwrap_or(middle), cells });
        if marked && self.is_boss(by) {
            self.add(Animation::Shake);
        }
    }

    fn throw(&mut self, by: Id, kind: &Kind, at: Pos) {
        let Some(look) = self.view.look(kind).or(self.before.look(kind)) else { return };
        let aim = look.item.as_ref().and_then(|item| item.thrown).unwrap_or_default();
        let from = self.pos(by).unwrap_or(at);
        let is_in_range = from.steps_to(at) <= MAX_FLIGHT_CELLS;
        let mut cells = if is_in_range { self.before.aimed_cells(&aim, from, at) } else { Vec::new() };
        cells.truncate(MAX_BLAST_CELLS);
        let centre = most_central(&cells).unwrap_or(at);
        self.fly(Missile::Thrown(kind.clone()), look.color, by, centre);
        self.add(Animation::Blast { color: look.color, centre, cells });
    }

    fn hurt(&mut self, target: Id, damage: u32) {
        let change = self.health_change(target);
        change.lost = change.lost.saturating_add(damage);
    }

    fn die(&mut self, target: Id) {
        let Some((at, kind)) = self.pos(target).zip(self.entity(target).and_then(Entity::look)) else {
            return;
        };
        if self.is_boss(target) {
            self.fire_burst(target, 6);
            self.add(Animation::Shake);
        }
        self.add(Animation::Death { at, kind: kind.clone() });
    }

    fn fire_burst(&mut self, actor: Id, radius: u64) {
        let Some(centre) = self.pos(actor) else { return };
        let cells =
            self.view.shown.iter().filter(|pos| pos.distance_squared(centre) <= radius * (radius + 1));
        self.add(Animation::Blast { color: FIRE, centre, cells: cells.collect() });
    }

    fn fly(&mut self, missile: Missile, color: Rgb, by: Id, to: Pos) {
        (self.delay, self.wand) = (Duration::ZERO, None);
        let is_in_range = |from: &Pos| (1..=MAX_FLIGHT_CELLS).contains(&from.steps_to(to));
        let Some(from) = self.pos(by).filter(is_in_range) else { return };
        let path = line(from, to).take(from.steps_to(to) as usize).collect();
        let flight = Animation::Flight { missile, color, from, path };
        let arrival = flight.duration();
        self.add(flight);
        self.delay = arrival;
    }

    /// If a wand was just used, assumes that it was aimed at `target`, and animates a bolt flying there.
    fn animate_wand_bolt(&mut self, target: Id) {
        if let Some(((by, color), at)) = self.wand.take().zip(self.pos(target)) {
            self.fly(Missile::Bolt, color, by, at);
        }
    }

    fn health_change(&mut self, target: Id) -> &mut HealthChange {
        self.animate_wand_bolt(target);
        &mut self.changes.entry(target).or_insert((HealthChange::default(), self.delay)).0
    }

    fn add_health_changes(&mut self, me: Id) {
        for (actor, (mut change, delay)) in std::mem::take(&mut self.changes) {
            let Some(at) = self.pos(actor).filter(|_| change.lost > 0 || change.regained > 0) else {
                continue;
            };
            let hurt_me = self.view.hero(actor).filter(|_| actor == me && change.lost > 0);
            change.is_heavy |= hurt_me
                .is_some_and(|me| me.hp == 0 || change.lost.saturating_mul(HEAVY_HIT_DIVISOR) >= me.max_hp);
            self.animations.push((Animation::Health { actor, at, side: self.side(actor), change }, delay));
            self.animations.extend(change.is_heavy.then_some((Animation::Shake, delay)));
        }
    }

    fn add(&mut self, animation: Animation) {
        self.animations.push((animation, self.delay));
    }

    fn entity(&self, id: Id) -> Option<&'a Entity> {
        self.view.entity(id).or(self.before.entity(id))
    }

    /// The entity's current position, then its previous position.
    fn positions(&self, id: Id) -> impl Iterator<Item = Pos> {
        [self.view, self.before].into_iter().filter_map(move |view| view.entity(id)?.pos())
    }

    fn pos(&self, id: Id) -> Option<Pos> {
        self.positions(id).next()
    }

    fn side(&self, id: Id) -> Side {
        match self.entity(id) {
            Some(Entity::Hero(_)) => Side::Party,
            Some(Entity::Monster(monster)) if monster.team == Team::Ally => Side::Party,
            _ => Side::Dungeon,
        }
    }

    fn is_boss(&self, id: Id) -> bool {
        self.entity(id).and_then(Entity::as_monster).is_some_and(|monster| self.view.is_boss(monster))
    }
}

fn most_central(cells: &[Pos]) -> Option<Pos> {
    let spread = |pos: &Pos| cells.iter().map(|&other| pos.distance_squared(other)).sum::<u64>();
    cells.iter().copied().min_by_key(spread)
}
