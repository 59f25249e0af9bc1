//! Turns what happened in a round into the effects that act it out.

use std::collections::BTreeMap;
use std::time::Duration;

use protocol::{Entity, Event, Flag, Id, Kind, Look, Pos, Rgb, Team, View, line};

use super::{Effect, Missile, Side, Toll};
use crate::screens::game::describe;

const OURS: Rgb = Rgb(255, 225, 150);
const THEIRS: Rgb = Rgb(215, 120, 255);
const THEIR_SHOT: Rgb = Rgb(255, 120, 100);
const FIRE: Rgb = Rgb(255, 150, 40);
/// A round that takes one part in this many of your full health shakes the screen.
const HEAVY: u32 = 4;
/// No real flight is longer, and no real blast is larger.
const LONGEST_FLIGHT: u32 = 32;
const LARGEST_BLAST: usize = 512;

/// Each effect, with how long it waits for its cause to arrive.
pub(super) fn stage(before: &View, view: &View, events: &[Event], you: Id) -> Vec<(Effect, Duration)> {
    let (effects, tolls, delay) = Default::default();
    let mut stage = Stage { before, view, effects, tolls, delay, wand: None };
    events.iter().for_each(|event| stage.act_out(event));
    stage.show_tolls(you);
    let was = |actor: &Entity| before.entity(actor.id()).is_some_and(|old| is_invulnerable(before, old));
    let newly = view.entities.iter().filter(|actor| is_invulnerable(view, actor) && !was(actor));
    stage.effects.extend(newly.map(|actor| (Effect::Strobe(actor.id()), Duration::ZERO)));
    stage.effects
}

pub(in crate::screens::game) fn is_invulnerable(view: &View, entity: &Entity) -> bool {
    let mut looks = describe::kinds(entity).filter_map(|kind| view.look(kind));
    matches!(entity, Entity::Hero(_) | Entity::Monster(_))
        && looks.any(|look| look.traits.flags.contains(&Flag::Invulnerable))
}

struct Stage<'a> {
    before: &'a View,
    view: &'a View,
    effects: Vec<(Effect, Duration)>,
    /// Summed for each actor, so that a flurry is one number.
    tolls: BTreeMap<Id, (Toll, Duration)>,
    /// Until the last thing that was let loose arrives.
    delay: Duration,
    /// Who has just used something aimed, and its colour. Only its first victim tells where it went.
    wand: Option<(Id, Rgb)>,
}

impl<'a> Stage<'a> {
    fn act_out(&mut self, event: &Event) {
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
                let toll = self.toll(target);
                toll.regained = toll.regained.saturating_add(amount);
            }
            Event::Afflicted { target, .. } => self.reach(target),
            Event::Died { target } => self.die(target),
            Event::Lifted { hero, .. } => self.flare(hero, 1),
            Event::Rekindled => self.view.heroes().for_each(|hero| self.flare(hero.id, 2)),
            Event::TookFire { hero } => {
                if let Some((bearer, at)) = self.before.party.bearer.zip(self.pos(hero)) {
                    self.fly(Missile::Bolt, FIRE, bearer, at);
                }
                self.flare(hero, 1);
            }
            _ => {}
        }
    }

    fn attack(&mut self, by: Id, target: Id, damage: u32) {
        self.delay = Duration::ZERO;
        // Either may have stepped in the same round, and a swing must not be taken for a shot.
        let met = self.places(by).any(|from| self.places(target).any(|to| from.steps_to(to) <= 1));
        if let Some(at) = self.pos(target).filter(|_| !met) {
            self.fly(Missile::Shot, if self.side(by) == Side::Party { OURS } else { THEIR_SHOT }, by, at);
        }
        self.hurt(target, damage);
        if damage > 0 && self.is_boss(by) {
            self.toll(target).heavy = true;
        }
        if self.view.entity(target).is_some_and(|target| is_invulnerable(self.view, target)) {
            self.add(Effect::Strobe(target));
        }
    }

    fn cast(&mut self, by: Id, name: &str, cells: &[Pos]) {
        (self.delay, self.wand) = (Duration::ZERO, None);
        let cells = cells[..cells.len().min(LARGEST_BLAST)].to_vec();
        let Some(middle) = middle(&cells) else { return };
        let ability = self.view.legend.values().find(|look| look.ability.is_some() && *look.name == *name);
        let color =
            if self.side(by) == Side::Party { ability.map_or(OURS, |look| look.color) } else { THEIRS };
        // A marked attack was on its cells already, and a beam or a cone starts at its user's hand.
        let marked = self.before.hazards.marks.iter().any(|mark| mark.by == by && *mark.name == *name);
        let hand = self.pos(by).filter(|from| cells.iter().any(|&pos| from.steps_to(pos) <= 1));
        if !marked && hand.is_none() {
            self.fly(Missile::Bolt, color, by, middle);
        }
        self.add(Effect::Blast { color, centre: hand.unwrap_or(middle), cells });
        if marked && self.is_boss(by) {
            self.add(Effect::Shake);
        }
    }

    fn throw(&mut self, by: Id, kind: &Kind, at: Pos) {
        let Some(look) = self.view.look(kind).or(self.before.look(kind)) else { return };
        let aim = look.item.as_ref().and_then(|item| item.thrown).unwrap_or_default();
        let from = self.pos(by).unwrap_or(at);
        let mut cells = if from.steps_to(at) > LONGEST_FLIGHT {
            Vec::new()
        } else {
            self.before.aimed_cells(&aim, from, at)
        };
        cells.truncate(LARGEST_BLAST);
        let centre = middle(&cells).unwrap_or(at);
        self.fly(Missile::Thrown(kind.clone()), look.color, by, centre);
        self.add(Effect::Blast { color: look.color, centre, cells });
    }

    fn hurt(&mut self, target: Id, damage: u32) {
        let toll = self.toll(target);
        toll.lost = toll.lost.saturating_add(damage);
    }

    fn die(&mut self, target: Id) {
        let Some((at, look)) = self.pos(target).zip(self.entity(target).and_then(Entity::look)) else {
            return;
        };
        if self.is_boss(target) {
            self.flare(target, 6);
            self.add(Effect::Shake);
        }
        self.add(Effect::Death { at, look: look.clone() });
    }

    /// A burst of flame around someone.
    fn flare(&mut self, actor: Id, radius: u64) {
        let Some(centre) = self.pos(actor) else { return };
        let cells =
            self.view.shown.iter().filter(|pos| pos.distance_squared(centre) <= radius * (radius + 1));
        self.add(Effect::Blast { color: FIRE, centre, cells: cells.collect() });
    }

    fn fly(&mut self, missile: Missile, color: Rgb, by: Id, to: Pos) {
        (self.delay, self.wand) = (Duration::ZERO, None);
        let Some(from) = self.pos(by).filter(|from| (1..=LONGEST_FLIGHT).contains(&from.steps_to(to))) else {
            return;
        };
        let path = line(from, to).take(from.steps_to(to) as usize).collect();
        let flight = Effect::Flight { missile, color, from, path };
        let arrival = flight.length();
        self.add(flight);
        self.delay = arrival;
    }

    /// Something has touched this actor, which may be where a wand was aimed.
    fn reach(&mut self, target: Id) {
        if let Some(((by, color), at)) = self.wand.take().zip(self.pos(target)) {
            self.fly(Missile::Bolt, color, by, at);
        }
    }

    fn toll(&mut self, target: Id) -> &mut Toll {
        self.reach(target);
        &mut self.tolls.entry(target).or_insert((Toll::default(), self.delay)).0
    }

    fn show_tolls(&mut self, you: Id) {
        for (actor, (mut toll, delay)) in std::mem::take(&mut self.tolls) {
            let Some(at) = self.pos(actor).filter(|_| toll.lost > 0 || toll.regained > 0) else { continue };
            let me = self.view.hero(actor).filter(|_| actor == you && toll.lost > 0);
            toll.heavy |= me.is_some_and(|me| me.hp == 0 || toll.lost.saturating_mul(HEAVY) >= me.max_hp);
            self.effects.push((Effect::Change { actor, at, side: self.side(actor), toll }, delay));
            self.effects.extend(toll.heavy.then_some((Effect::Shake, delay)));
        }
    }

    fn add(&mut self, effect: Effect) {
        self.effects.push((effect, self.delay));
    }

    fn entity(&self, id: Id) -> Option<&'a Entity> {
        self.view.entity(id).or(self.before.entity(id))
    }

    /// Where it is, and where it was.
    fn places(&self, id: Id) -> impl Iterator<Item = Pos> {
        [self.view, self.before].into_iter().filter_map(move |view| view.entity(id)?.pos())
    }

    fn pos(&self, id: Id) -> Option<Pos> {
        self.places(id).next()
    }

    fn side(&self, id: Id) -> Side {
        match self.entity(id) {
            Some(Entity::Hero(_)) => Side::Party,
            Some(Entity::Monster(monster)) if monster.team == Team::Ally => Side::Party,
            _ => Side::Dungeon,
        }
    }

    fn is_boss(&self, id: Id) -> bool {
        let look = self.entity(id).and_then(|entity| self.view.look(entity.look()?));
        look.and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.boss)
    }
}

/// The cell that is nearest to all the others.
fn middle(cells: &[Pos]) -> Option<Pos> {
    let spread = |pos: &Pos| cells.iter().map(|&other| pos.distance_squared(other)).sum::<u64>();
    cells.iter().copied().min_by_key(spread)
}
