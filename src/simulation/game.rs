use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use engine::{Content, Game, Input, Setup, ViewCache};
use protocol::{Action, Difficulty, Event, HeroState, Id, ItemGroup, Kind, Look, Status, View};
use serde::Serialize;
use tactics::{Bot, PlayStyle};

/// The estimated time that human players need for one round of a fight.
const ROUND_MS: u64 = 2_000;
const STEP_MS: u64 = 200;
/// A game counts as stuck after this many passes on one floor. In a pass, each bot may act once.
const MAX_FLOOR_PASSES: u32 = 8_000;
/// A game counts as stuck if no bot acts in this many consecutive passes over the bots.
const MAX_IDLE_PASSES: u32 = 12;

pub(crate) struct Plan {
    pub content: Arc<Content>,
    pub difficulty: Difficulty,
    pub start_depth: Option<u32>,
    pub styles: Vec<PlayStyle>,
    /// If empty, each seed picks a different mix of classes.
    pub classes: Vec<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Victory,
    Defeat,
    Stuck,
}

#[derive(Serialize)]
pub(crate) struct GameResult {
    pub seed: u64,
    pub outcome: Outcome,
    pub depth: u32,
    pub actions: u64,
    /// A hash of the game's final state, which shows whether two games went the same way.
    pub hash: String,
    pub place: Arc<str>,
    pub level: u32,
    pub classes: Vec<Kind>,
    /// What felled the last hero, in a defeat.
    pub killer: Option<Arc<str>>,
    pub damage_taken: u32,
    pub falls: u32,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(skip)]
    pub found: BTreeSet<Arc<str>>,
    /// The names of the items and abilities that the party used, threw or wore.
    #[serde(skip)]
    pub used: BTreeSet<Arc<str>>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Counts {
    /// The estimated time that people would need for this run.
    pub play_ms: u64,
    /// The estimated time that a hero lay fallen, averaged over the party.
    pub down_ms: u64,
    pub actions_in_danger: u64,
    /// The number of actions that heroes took while sharing a fight with another hero.
    pub actions_shared: u64,
    pub refusals: u64,
}

struct Simulation {
    game: Game,
    cache: ViewCache,
    bots: Vec<(Id, Bot)>,
    actions: u64,
    counts: Counts,
    used: BTreeSet<Arc<str>>,
    last_fallen: Option<Id>,
}

pub(crate) fn play(plan: &Plan, seed: u64) -> GameResult {
    let mut sim = Simulation::new(plan, seed);
    let (mut place, mut passes, mut idle) = (sim.cache.view().party.place.clone(), 0, 0);
    while sim.cache.view().status == Status::Playing && passes < MAX_FLOOR_PASSES && idle < MAX_IDLE_PASSES {
        idle = if sim.let_bots_act() { 0 } else { idle + 1 };
        if idle > MAX_IDLE_PASSES / 2 {
            sim.expire_timers();
        }
        passes += 1;
        if place != sim.cache.view().party.place {
            (place, passes) = (sim.cache.view().party.place.clone(), 0);
        }
    }
    sim.into_result(seed)
}

impl Simulation {
    fn new(plan: &Plan, seed: u64) -> Self {
        let (difficulty, start_depth) = (plan.difficulty, plan.start_depth);
        let setup = Setup { seed: seed.to_string(), difficulty, start_depth, ..Setup::default() };
        let mut game = Game::new(plan.content.clone(), &setup);
        let legend = game.view().legend;
        let all = legend.iter().filter(|(_, look)| look.class.is_some()).map(|(class, _)| class);
        let all: Vec<Kind> = all.cloned().collect();
        let (classes, first) =
            if plan.classes.is_empty() { (&all, seed as usize % all.len()) } else { (&plan.classes, 0) };
        let mut party: Vec<(PlayStyle, &Kind)> =
            plan.styles.iter().copied().zip(classes.iter().cycle().skip(first)).collect();
        // The first hero to join leads the party, so sort by most hit points, with reckless bots last.
        let hp = |class| legend.get(class).and_then(|look| look.class.as_ref()).map(|class| class.hp);
        party.sort_by_key(|&(style, class)| (style == PlayStyle::Reckless, Reverse(hp(class))));
        for (index, &(_, class)) in (1..).zip(&party) {
            game.step(&Input::Join { name: format!("Bot {index}").into(), class: Some(class.clone()) }).ok();
        }
        let cache = ViewCache::new(&game);
        let bots = cache
            .view()
            .heroes()
            .zip(party)
            .map(|(hero, (style, _))| (hero.id, Bot::new(hero.id, style)))
            .collect();
        Self {
            game,
            cache,
            bots,
            actions: 0,
            counts: Counts::default(),
            used: BTreeSet::new(),
            last_fallen: None,
        }
    }

    /// Lets each bot act once. Returns whether any bot acted.
    fn let_bots_act(&mut self) -> bool {
        let (actions, in_danger) = (self.actions, self.counts.actions_in_danger);
        (0..self.bots.len()).for_each(|index| self.take_turn(index));
        if self.actions > actions {
            let ms = if self.counts.actions_in_danger > in_danger { ROUND_MS } else { STEP_MS };
            let down = self.cache.view().heroes().filter(|hero| hero.state == HeroState::Down).count();
            self.counts.play_ms += ms;
            self.counts.down_ms += ms * down as u64 / self.bots.len() as u64;
        }
        self.actions > actions
    }

    fn take_turn(&mut self, index: usize) {
        let (id, bot) = &mut self.bots[index];
        let (Some(action), Some(hero)) = (bot.choose(self.cache.view()), self.cache.view().hero(*id)) else {
            return;
        };
        let (used, takes_time) = (used_name(self.cache.view(), &action), action.takes_time());
        self.actions += 1;
        let request = self.game.request(*id, self.actions, None, action);
        let Ok(events) = self.game.step(&Input::Act(request)) else {
            self.counts.refusals += 1;
            return bot.handle_refusal();
        };
        self.counts.actions_in_danger += u64::from(takes_time && hero.danger);
        self.counts.actions_shared += u64::from(takes_time && hero.fight.is_some());
        self.used.extend(used);
        let fell = |event: &Event| if let Event::Fell { hero } = event { Some(*hero) } else { None };
        self.last_fallen = events.iter().rev().find_map(fell).or(self.last_fallen);
        self.cache.update(&self.game);
    }

    /// Does what a server's timers would: ends the bots' waits, and ends any countdown to take the stairs.
    fn expire_timers(&mut self) {
        self.bots.iter_mut().for_each(|(_, bot)| bot.stop_waiting());
        if self.game.step(&Input::Depart).is_ok() {
            self.cache.update(&self.game);
        }
    }

    fn into_result(self, seed: u64) -> GameResult {
        let Self { game, cache, actions, counts, mut used, last_fallen, .. } = self;
        let view = cache.view();
        debug_assert!(*view == game.view(), "the cached view is stale");
        let outcome = match view.status {
            Status::Victory => Outcome::Victory,
            Status::Defeat => Outcome::Defeat,
            _ => Outcome::Stuck,
        };
        let tally = last_fallen
            .filter(|_| outcome == Outcome::Defeat)
            .and_then(|hero| view.sheet(hero)?.tally.as_ref());
        let tallies = || view.party.sheets.iter().filter_map(|sheet| sheet.tally.as_ref());
        used.extend(view.items().filter(|item| item.keepsake).map(|item| item.name.clone()));
        let is_usable = |look: &&Look| {
            look.item.as_ref().is_some_and(|it| !it.unknown && it.group != ItemGroup::Treasure)
        };
        let abilities =
            view.party.sheets.iter().flat_map(|sheet| &sheet.abilities).filter_map(|kind| view.look(kind));
        let usable = view.legend.values().map(Arc::as_ref).filter(is_usable).chain(abilities);
        GameResult {
            seed,
            outcome,
            depth: view.depth,
            actions,
            hash: format!("{:08x}", game.check_value()),
            place: view.party.place.clone(),
            level: view.party.level,
            classes: view.party.sheets.iter().map(|sheet| sheet.class.clone()).collect(),
            killer: tally.and_then(|tally| tally.felled_by.clone()),
            damage_taken: tallies().map(|tally| tally.taken).sum(),
            falls: tallies().map(|tally| tally.falls).sum(),
            counts,
            found: usable.map(|look| look.name.clone()).collect(),
            used,
        }
    }
}

fn used_name(view: &View, action: &Action) -> Option<Arc<str>> {
    let look = match action {
        Action::Ability { ability, .. } => ability,
        Action::Use { item } | Action::UseAt { item, .. } | Action::Throw { item, .. } => {
            view.entity(*item)?.look()?
        }
        _ => return None,
    };
    Some(view.look(look)?.name.clone())
}
