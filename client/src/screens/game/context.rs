//! The read-only state that is passed to every part of the game screen, with lookups about the player's hero.

use std::cell::LazyCell;
use std::sync::LazyLock;
use std::time::Instant;

use protocol::{
    Action, Entity, Flag, Fork, Hero, HeroState, Id, Intention, Item, ItemFacts, ItemGroup, Monster, Pos,
    Prop, Role, Sheet, Team, TileLooks, View,
};
use tactics::{Fighter, is_invulnerable};

use crate::input::{InputContext, Key};
use crate::session::GameState;
use crate::settings::Settings;
use crate::settings::keymap::Command;

static BLANK_HERO: LazyLock<Hero> = LazyLock::new(Hero::default);

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub game: &'a GameState,
    pub view: &'a View,
    /// The player's hero. It is blank if that hero was removed, so that the screen can still be drawn.
    pub me: &'a Hero,
    pub settings: &'a Settings,
    pub now: Instant,
    /// What a browser or ssh player saw when they typed the input being handled. `None` at all other times.
    pub guest_input: Option<InputContext>,
}

impl<'a> Context<'a> {
    /// `None` until the first view has arrived.
    pub(crate) fn new(game: &'a GameState, settings: &'a Settings, now: Instant) -> Option<Self> {
        let (view, me) = (game.view.as_ref()?, game.me().unwrap_or(&BLANK_HERO));
        Some(Self { game, view, me, settings, now, guest_input: None })
    }

    pub(super) fn key(self, command: Command) -> Key {
        self.settings.keys.key_for(command)
    }

    /// Returns `touch` on a touch screen, and `keys` otherwise.
    pub(super) fn for_keys_or_touch<T>(self, keys: T, touch: T) -> T {
        if self.settings.is_touch() { touch } else { keys }
    }

    /// The id of the hero whom messages call "you". A spectator gets an id that matches no hero.
    pub(crate) fn you(self) -> Id {
        if self.game.is_spectator { Id::default() } else { self.me.id }
    }

    pub(super) fn is_away(self) -> bool {
        self.game.has_stand_in || !self.game.is_spectator && self.me.state == HeroState::Away
    }

    pub(super) fn is_at_hearth(self) -> bool {
        self.view.party.role == Role::Hearth
    }

    /// Whether the hero sees a foe that can be fought, or is in danger from an unseen one. Never at the
    /// hearth, whose only foe is a dummy.
    pub(super) fn is_threatened(self) -> bool {
        let is_foe_hidden = self.me.danger && self.monsters_in_sight(Team::Foe).is_empty();
        !self.is_at_hearth() && (is_foe_hidden || self.sees_foe_to_fight())
    }

    /// A foe that cannot be hurt, such as a puzzle's sentry, does not count.
    pub(super) fn sees_foe_to_fight(self) -> bool {
        self.monsters_in_sight(Team::Foe).iter().any(|foe| !is_invulnerable(self.view, foe))
    }

    pub(super) fn has_fire(self) -> bool {
        self.view.party.bearer == Some(self.me.id)
    }

    pub(super) fn has_accepted_call(self, hero: Id) -> bool {
        self.view.party.call.as_ref().is_some_and(|call| call.accepted.contains(&hero))
    }

    pub(super) fn sheet(self) -> Option<&'a Sheet> {
        self.view.sheet(self.me.id)
    }

    pub(super) fn has_perk_offer(self) -> bool {
        self.sheet().is_some_and(|sheet| !sheet.offer.is_empty())
    }

    pub(super) fn is_offered_subclass(self) -> bool {
        let first = self.sheet().and_then(|sheet| self.view.look(sheet.offer.first()?));
        first.is_some_and(|look| look.subclass)
    }

    /// What the hero may choose now, such as "a perk".
    pub(super) fn offer_name(self) -> &'static str {
        if self.is_offered_subclass() { "your subclass" } else { "a perk" }
    }

    pub(super) fn friends(self) -> impl Iterator<Item = &'a Hero> {
        self.view.heroes().filter(move |hero| hero.id != self.me.id)
    }

    /// What a friend is about to do. `None` for the player's own hero.
    pub(super) fn intention_of(self, hero: &Hero) -> Option<&'a Intention> {
        self.game.intention(hero.id).filter(|_| hero.id != self.you() && hero.state == HeroState::Standing)
    }

    pub(super) fn friends_in_sight(self) -> Vec<&'a Hero> {
        let sight = LazyCell::new(|| self.view.sight_from(self.me.pos()));
        self.friends().filter(|hero| hero.state != HeroState::Away && sight.contains(hero.pos())).collect()
    }

    /// The nearest monster comes first.
    pub(super) fn monsters_in_sight(self, team: Team) -> Vec<&'a Monster> {
        let sight = LazyCell::new(|| self.view.sight_from(self.me.pos()));
        let mut seen: Vec<_> =
            self.view.monsters().filter(|it| it.team == team && sight.contains(it.pos())).collect();
        seen.sort_by_key(|monster| monster.pos().distance_squared(self.me.pos()));
        seen
    }

    /// The friends to whom the hero can throw the fire (the quest item). The friend nearest the stairs comes
    /// first or, if no stairs are known, the friend furthest from the hero.
    pub(super) fn fire_catchers(self) -> Vec<&'a Hero> {
        let (stairs, mut friends) = (self.stairs(), self.friends_in_sight());
        friends.retain(|hero| hero.state == HeroState::Standing);
        friends.sort_by_key(|hero| match stairs {
            Some(stairs) => hero.pos().distance_squared(stairs),
            None => u64::MAX - hero.pos().distance_squared(self.me.pos()),
        });
        friends
    }

    pub(super) fn elite_in_sight(self) -> Option<&'a Monster> {
        self.monsters_in_sight(Team::Foe).into_iter().find(|foe| foe.elite.is_some())
    }

    pub(super) fn stairs(self) -> Option<Pos> {
        TileLooks::new(self.view).cells_where(|_, tile| tile.stairs).first().copied()
    }

    pub(super) fn boss(self) -> Option<&'a Monster> {
        self.view.monsters().find(|it| it.team == Team::Foe && self.view.is_boss(it))
    }

    pub(super) fn has_flag(self, flag: Flag) -> bool {
        Fighter::hero(self.view, self.me).is_some_and(|me| me.has_flag(flag))
    }

    pub(super) fn nearest_fallen_friend(self) -> Option<&'a Hero> {
        let fallen = self.friends().filter(|hero| hero.state == HeroState::Down);
        fallen.min_by_key(|hero| hero.pos().steps_to(self.me.pos()))
    }

    pub(super) fn lift_costs_ember(self) -> bool {
        self.me.danger && !self.has_flag(Flag::FreeLifts)
    }

    pub(super) fn can_afford_lift(self) -> bool {
        self.view.party.embers > 0 || !self.lift_costs_ember()
    }

    pub(super) fn is_stairs(self, pos: Pos) -> bool {
        self.view.tile(pos).is_some_and(|tile| tile.stairs)
    }

    pub(super) fn entities_on(self, pos: Pos) -> impl Iterator<Item = &'a Entity> {
        self.view.entities.iter().filter(move |entity| entity.pos() == Some(pos))
    }

    pub(super) fn items_on(self, pos: Pos) -> impl Iterator<Item = &'a Item> {
        self.entities_on(pos).filter_map(Entity::as_item)
    }

    pub(super) fn usable_props(self, from: Pos) -> impl Iterator<Item = &'a Prop> {
        self.view.entities.iter().filter_map(move |entity| match entity {
            Entity::Prop(prop) if entity.pos()?.steps_to(from) <= 1 && self.can_use(prop) => Some(prop),
            _ => None,
        })
    }

    /// An event counts as one usable thing, and its choices as none.
    pub(super) fn can_use(self, prop: &Prop) -> bool {
        match &prop.used_by {
            Some(heroes) => prop.choice_of.is_none() && !heroes.contains(&self.me.id),
            None => self.is_event(prop),
        }
    }

    pub(super) fn is_curse(self, prop: &Prop) -> bool {
        self.view.look(&prop.look).is_some_and(|look| look.curse.is_some())
    }

    pub(super) fn is_event(self, prop: &Prop) -> bool {
        self.choices_of(prop.id).next().is_some()
    }

    pub(super) fn choices_of(self, event: Id) -> impl Iterator<Item = &'a Prop> {
        self.view.entities.iter().filter_map(move |entity| match entity {
            Entity::Prop(prop) if prop.choice_of == Some(event) => Some(prop),
            _ => None,
        })
    }

    pub(super) fn is_secret(self, pos: Pos) -> bool {
        self.view.tile(pos).is_some_and(|tile| tile.secret)
    }

    pub(super) fn secrets_in_sight(self) -> impl Iterator<Item = Pos> {
        self.view.shown.iter().filter(move |&pos| self.is_secret(pos))
    }

    /// The fork at this floor's stairs, if the hero has yet to vote there.
    pub(super) fn fork_awaiting_vote(self) -> Option<&'a Fork> {
        let is_voting = self.game.pending_acts.iter().any(|act| matches!(act.action, Action::Vote { .. }));
        self.view.route.next_fork().filter(|fork| !is_voting && fork.vote_of(self.me.id).is_none())
    }

    /// Whether taking the stairs first opens the vote. It never does in a fight, where the hero may be fleeing.
    pub(super) fn is_asked_to_vote(self) -> bool {
        self.fork_awaiting_vote().is_some() && !self.me.danger && !self.has_accepted_call(self.me.id)
    }

    /// Whether `item` is one of a "pick one" set of rewards from which the hero has already picked.
    pub(super) fn has_had_pick(self, item: &Item) -> bool {
        item.picked_by.as_ref().is_some_and(|heroes| heroes.contains(&self.me.id))
    }

    pub(super) fn pack(self) -> impl Iterator<Item = &'a Item> {
        self.view.pack(self.me.id)
    }

    /// A wand's charges, or how many of any other item the hero has.
    pub(super) fn uses_left(self, item: &Item) -> u32 {
        item.charges.unwrap_or(self.pack().filter(|other| other.look == item.look).count() as u32)
    }

    /// Prefers a potion, since other healing items may be worth keeping.
    pub(super) fn healing_item(self) -> Option<Id> {
        let heals = |facts: &ItemFacts| facts.heals > 0 && facts.aim.is_none_or(|aim| aim.range == 0);
        let items = self.pack().filter(|item| self.view.item_facts(item).is_some_and(heals));
        Some(items.min_by_key(|item| self.view.item_group(item))?.id)
    }

    pub(super) fn unworn_armour(self) -> Option<&'a Item> {
        let armour = self.pack().filter(|item| self.view.item_group(item) == Some(ItemGroup::Armour));
        armour.max_by_key(|item| item.worn).filter(|item| !item.worn)
    }
}

pub(super) fn health_percent(hero: &Hero) -> u64 {
    u64::from(hero.hp) * 100 / u64::from(hero.max_hp.max(1))
}
