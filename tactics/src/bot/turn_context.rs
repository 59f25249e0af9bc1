use protocol::rules::STAIRS_REACH;
use protocol::{Action, Entity, Flag, Hero, HeroState, Id, Item, ItemFacts, Look, Pos, Role, Team, View};

use crate::paths::KnownMap;

/// A party counts as exhausted if it has no healing potions and less than this percentage of its health.
const EXHAUSTED_PERCENT: u64 = 40;
/// A bot has strayed when it is more than this many steps from its leader.
const STRAYED_STEPS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayStyle {
    Careful,
    /// Fights carefully but does not co-operate: sets up no combos, spends nothing on a friend, and revives
    /// no one during a fight.
    Selfish,
    Reckless,
    /// Plays like someone who only presses the keys to explore and to attack.
    Tab,
}

/// The facts from which a bot chooses one action.
pub(super) struct TurnContext<'v> {
    pub view: &'v View,
    pub map: KnownMap<'v>,
    pub me: &'v Hero,
    /// Changes whenever the bot's goals, or the best use of its items, may have changed.
    pub view_hash: u64,
    pub style: PlayStyle,
    /// The heroes that humans play. Set only if this bot is a companion, which follows a human.
    pub people: Option<&'v [Id]>,
    pub companions: &'v [Id],
    /// The heroes who are neither down nor away, in the order in which they joined.
    standing: Vec<&'v Hero>,
}

impl<'v> TurnContext<'v> {
    pub(super) fn new(
        map: KnownMap<'v>,
        me: &'v Hero,
        style: PlayStyle,
        people: Option<&'v [Id]>,
        companions: &'v [Id],
    ) -> Self {
        let view = map.view;
        let standing = view.heroes().filter(|hero| hero.state == HeroState::Standing).collect();
        Self { view, map, me, view_hash: view_hash(view), style, people, companions, standing }
    }

    pub(super) fn is_companion(&self) -> bool {
        self.people.is_some()
    }

    pub(super) fn carries_fire(&self) -> bool {
        self.view.party.bearer == Some(self.me.id)
    }

    /// The other standing heroes.
    pub(super) fn friends(&self) -> impl Iterator<Item = &'v Hero> {
        self.standing.iter().copied().filter(|hero| hero.id != self.me.id)
    }

    pub(super) fn leader(&self) -> Option<&'v Hero> {
        let mut standing = self.standing.iter().copied();
        let Some(people) = self.people else {
            return standing.find(|hero| !self.companions.contains(&hero.id));
        };
        let people = standing.filter(|hero| people.contains(&hero.id));
        people.min_by_key(|person| person.pos().distance_squared(self.me.pos()))
    }

    pub(super) fn carried(
        &self,
        hero: &Hero,
    ) -> impl Iterator<Item = (&'v Item, &'v Look, &'v ItemFacts)> + Clone + use<'v> {
        let (view, holder) = (self.view, Some(hero.id));
        let items =
            view.entities.iter().filter_map(Entity::as_item).filter(move |item| item.holder == holder);
        items.filter_map(move |item| {
            let look = view.look(&item.look)?;
            Some((item, look, look.item.as_ref()?))
        })
    }

    pub(super) fn healing_potions(&self, hero: &Hero) -> usize {
        self.carried(hero).filter(|(.., facts)| facts.heals > 0).count()
    }

    /// Whether a friend is fighting, or the bot has strayed from its leader, so that it should start no
    /// fight.
    pub(super) fn is_needed_elsewhere(&self) -> bool {
        let is_far = |leader: &Hero| leader.pos().steps_to(self.me.pos()) > STRAYED_STEPS;
        self.friends().any(|friend| friend.danger) || self.leader().is_some_and(is_far)
    }

    pub(super) fn is_party_exhausted(&self) -> bool {
        let heroes = || self.standing.iter().filter(|hero| !self.neglects_perks(hero));
        let hp: u64 = heroes().map(|hero| u64::from(hero.hp)).sum();
        let max_hp: u64 = heroes().map(|hero| u64::from(hero.max_hp)).sum();
        hp * 100 < max_hp * EXHAUSTED_PERCENT && heroes().all(|hero| self.healing_potions(hero) == 0)
    }

    /// Whether `friend` has left two perks unchosen, or one perk while wounded. The bot spends no
    /// resources on such a friend. Always false for a companion bot.
    pub(super) fn neglects_perks(&self, friend: &Hero) -> bool {
        let chosen = self.view.sheet(friend.id).map_or(0, |sheet| sheet.perks.len() as u32);
        let unchosen = self.view.party.level.saturating_sub(1 + chosen);
        !self.is_companion() && friend.id != self.me.id && unchosen + friend.wounds.min(1) > 1
    }

    /// A fallen hero who lies in fire or gas is best left until it has cleared, or they would only fall
    /// again.
    pub(super) fn is_worth_lifting(&self, hero: &Hero) -> bool {
        let in_a_cloud = self.view.hazards.cloud_at(hero.pos()).is_some() && !self.map.is_safe(hero.pos());
        hero.state == HeroState::Down && !in_a_cloud
    }

    pub(super) fn has_status_with(&self, flag: Flag) -> bool {
        let mut statuses = self.me.conditions.iter().filter_map(|condition| self.view.look(&condition.look));
        statuses.any(|status| status.traits.flags.contains(&flag))
    }

    /// Whether a friend has called the party to the stairs, and the bot has not yet accepted.
    pub(super) fn must_answer_call(&self) -> bool {
        self.view.party.call.as_ref().is_some_and(|call| !call.accepted.contains(&self.me.id))
    }

    /// The party cannot descend while a hero in danger is far from the stairs.
    pub(super) fn blocks_descent(&self, hero: &Hero) -> bool {
        let in_danger = hero.danger || self.view.party.role == Role::Flight;
        in_danger
            && !self.map.stairs().iter().any(|stairs| stairs.steps_to(hero.pos()) <= STAIRS_REACH as u32)
    }

    /// Whether the bot may call the party to the stairs. A companion bot leaves that to humans, unless the
    /// party is fleeing home at the end of the run and no human's hero is standing.
    pub(super) fn may_call(&self) -> bool {
        !self.is_companion() || self.view.party.role == Role::Flight && self.leader().is_none()
    }

    /// Accepts or starts a call to the stairs, provided that the whole party can descend.
    pub(super) fn try_descend(&self) -> Option<Action> {
        let on_stairs = self.view.tile(self.me.pos()).is_some_and(|tile| tile.stairs);
        let allowed =
            self.must_answer_call() || on_stairs && self.view.party.call.is_none() && self.may_call();
        (allowed
            && self.view.party.stairs_shut == 0
            && !self.friends().chain([self.me]).any(|hero| self.blocks_descent(hero)))
        .then_some(Action::Descend)
    }

    /// A move to the adjacent cell `to`. The server refuses it if the hero has been displaced meanwhile.
    pub(super) fn step(&self, to: Pos) -> Option<Action> {
        let from = self.me.pos();
        Some(Action::Move { dir: from.dir_to(to)?, from: Some(from), target: None })
    }
}

fn view_hash(view: &View) -> u64 {
    let facts = view.entities.iter().filter_map(|entity| match entity {
        Entity::Item(item) => Some([item.id.0, item.holder.map_or(0, |hero| hero.0), item.worn.into()]),
        Entity::Prop(prop) => Some([prop.id.0, prop.used_by.as_ref()?.len() as u32, 0]),
        Entity::Hero(hero) => {
            let sixths = u64::from(hero.hp) * 6 / u64::from(hero.max_hp.max(1));
            let lies_in_a_cloud =
                hero.state == HeroState::Down && view.hazards.cloud_at(hero.pos()).is_some();
            Some([hero.id.0, hero.state as u32 * 2 + u32::from(lies_in_a_cloud), sixths as u32])
        }
        Entity::Monster(npc) if matches!(npc.team, Team::Captive | Team::Neutral) => Some([npc.id.0, 0, 0]),
        _ => None,
    });
    let party = [view.party.keys, view.party.gold, view.legend.len() as u32];
    let mix = |[a, b, c]: [u32; 3]| {
        (u64::from(a) << 32 ^ u64::from(b) << 12 ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    facts.chain([party]).fold(0, |hash: u64, fact| hash.rotate_left(5) ^ mix(fact))
}
