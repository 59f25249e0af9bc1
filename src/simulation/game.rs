use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use engine::{Content, Game, Hardness, Input, Setup, ViewCache};
use protocol::{Action, Event, HeroState, Id, ItemGroup, Kind, Look, Status, Tally, View};
use tactics::{Bot, PlayStyle};

use super::outcome::{Counts, GameResult, Outcome};
use super::tricks::{Trick, Tricks};

/// The estimated time that human players need for one round of a fight.
const ROUND_MS: u64 = 2_000;
const STEP_MS: u64 = 200;
/// A game counts as stuck after this many passes on one floor. In a pass, each bot may act once.
const MAX_FLOOR_PASSES: u32 = 8_000;
/// A game counts as stuck if no bot acts in this many consecutive passes over the bots.
const MAX_IDLE_PASSES: u32 = 12;

pub(crate) struct Plan {
    pub content: Arc<Content>,
    pub difficulty: Hardness,
    pub start_depth: Option<u32>,
    pub length: Option<Kind>,
    /// The ways that the bots take wherever they are offered.
    pub route: Vec<Kind>,
    /// The subclasses that the bots take wherever they are offered.
    pub subclasses: Vec<Kind>,
    pub styles: Vec<Conduct>,
    /// If empty, each seed picks a different mix of classes.
    pub classes: Vec<Kind>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Conduct {
    Fair(PlayStyle),
    Cheat,
}

struct Player {
    hero: Id,
    conduct: Conduct,
    bot: Bot,
}

struct Simulation {
    game: Game,
    cache: ViewCache,
    players: Vec<Player>,
    tricks: Tricks,
    /// The statistics of heroes who have been removed.
    removed: Vec<Tally>,
    preferred: Vec<Kind>,
    bosses_met: Vec<Kind>,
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
        let (difficulty, start_depth) = (plan.difficulty.clone(), plan.start_depth);
        let (length, regions) = (plan.length.clone(), plan.route.clone());
        let setup =
            Setup { seed: seed.to_string(), difficulty, start_depth, length, regions, ..Setup::default() };
        let game = Game::new(plan.content.clone(), &setup);
        let legend = game.view().legend;
        let all = legend.iter().filter(|(_, look)| look.class.is_some()).map(|(class, _)| class);
        let classes = if plan.classes.is_empty() {
            permutation(all.cloned().collect(), seed)
        } else {
            plan.classes.clone()
        };
        let mut party: Vec<(Conduct, &Kind)> =
            plan.styles.iter().copied().zip(classes.iter().cycle()).collect();
        // The first hero to join leads the party, so sort by most hit points, with reckless bots last.
        let hp = |class| legend.get(class).and_then(|look| look.class.as_ref()).map(|class| class.hp);
        party.sort_by_key(|&(conduct, class)| {
            (conduct == Conduct::Fair(PlayStyle::Reckless), Reverse(hp(class)))
        });
        let mut sim = Self {
            cache: ViewCache::new(&game),
            game,
            players: Vec::new(),
            tricks: Tricks::default(),
            removed: Vec::new(),
            preferred: [&plan.route[..], &plan.subclasses].concat(),
            bosses_met: Vec::new(),
            actions: 0,
            counts: Counts::default(),
            used: BTreeSet::new(),
            last_fallen: None,
        };
        party.into_iter().for_each(|(conduct, class)| _ = sim.join(conduct, Some(class.clone())));
        sim
    }

    fn apply(&mut self, input: &Input) -> Option<Vec<Event>> {
        let events = self.game.step(input).ok()?;
        let fell = |event: &Event| if let Event::Fell { hero } = event { Some(*hero) } else { None };
        self.last_fallen = events.iter().rev().find_map(fell).or(self.last_fallen);
        self.cache.update(&self.game);
        self.record_bosses();
        Some(events)
    }

    fn record_bosses(&mut self) {
        let view = self.cache.view();
        let is_boss = |kind| view.look(kind).and_then(|look| look.monster.as_ref()).is_some_and(|it| it.boss);
        for kind in view.monsters().map(|monster| &monster.look).filter(|&kind| is_boss(kind)) {
            if !self.bosses_met.contains(kind) {
                self.bosses_met.push(kind.clone());
            }
        }
    }

    fn join(&mut self, conduct: Conduct, class: Option<Kind>) -> Option<Id> {
        let name = format!("Bot {}", self.players.len() + self.removed.len() + 1).into();
        let joined = |event: Event| if let Event::Joined { hero } = event { Some(hero) } else { None };
        let hero = self.apply(&Input::Join { name, class })?.into_iter().find_map(joined)?;
        let style = if let Conduct::Fair(style) = conduct { style } else { PlayStyle::Careful };
        let mut bot = Bot::new(hero, style);
        bot.prefer(self.preferred.clone());
        self.players.push(Player { hero, conduct, bot });
        Some(hero)
    }

    fn remove(&mut self, hero: Id) {
        self.removed.extend(self.game.tally(hero).cloned());
        self.players.retain(|player| player.hero != hero);
        self.apply(&Input::Remove { hero });
    }

    /// Lets each bot act once. Returns whether any bot acted.
    fn let_bots_act(&mut self) -> bool {
        let (actions, in_danger) = (self.actions, self.counts.actions_in_danger);
        let heroes: Vec<Id> = self.players.iter().map(|player| player.hero).collect();
        heroes.into_iter().for_each(|hero| self.take_turn(hero));
        if self.actions > actions {
            let ms = if self.counts.actions_in_danger > in_danger { ROUND_MS } else { STEP_MS };
            let down = self.cache.view().heroes().filter(|hero| hero.state == HeroState::Down).count();
            self.counts.play_ms += ms;
            self.counts.down_ms += ms * down as u64 / self.players.len() as u64;
        }
        self.actions > actions
    }

    fn take_turn(&mut self, hero: Id) {
        let Some(player) = self.players.iter_mut().find(|player| player.hero == hero) else { return };
        let view = self.cache.view();
        let trick = (player.conduct == Conduct::Cheat).then(|| self.tricks.choose(view, hero)).flatten();
        if let Some(trick) = trick {
            self.play_trick(hero, trick);
        } else if let Some(action) = player.bot.choose(view) {
            self.act(hero, action);
        }
    }

    fn act(&mut self, id: Id, action: Action) {
        let Some(hero) = self.cache.view().hero(id) else { return };
        let (used, takes_time) = (used_name(self.cache.view(), &action), action.takes_time());
        let (in_danger, shared) = (takes_time && hero.danger, takes_time && hero.fight.is_some());
        self.actions += 1;
        if self.apply(&Input::Act(self.game.request(id, self.actions, None, action))).is_none() {
            self.counts.refusals += 1;
            let player = self.players.iter_mut().find(|player| player.hero == id);
            return player.into_iter().for_each(|player| player.bot.handle_refusal());
        }
        self.counts.actions_in_danger += u64::from(in_danger);
        self.counts.actions_shared += u64::from(shared);
        self.used.extend(used);
    }

    fn play_trick(&mut self, hero: Id, trick: Trick) {
        match trick {
            Trick::Act(action) => self.act(hero, action),
            Trick::StandBy => {}
            Trick::StepAway => _ = self.apply(&Input::Leave { hero }),
            Trick::Return => _ = self.apply(&Input::Regroup { hero }),
            Trick::Rejoin => {
                let class = self.cache.view().sheet(hero).map(|sheet| sheet.class.clone());
                self.remove(hero);
                self.join(Conduct::Cheat, class);
            }
            Trick::AddHelpers => {
                while let Some(helper) = self.join(Conduct::Fair(PlayStyle::Careful), None) {
                    self.tricks.helpers.push(helper);
                }
            }
            Trick::Dismiss(helpers) => helpers.into_iter().for_each(|helper| self.remove(helper)),
        }
    }

    /// Does what a server's timers would: ends the bots' waits, and ends any countdown to take the stairs.
    fn expire_timers(&mut self) {
        self.players.iter_mut().for_each(|player| player.bot.stop_waiting());
        self.apply(&Input::Depart);
    }

    fn into_result(self, seed: u64) -> GameResult {
        let Self { game, cache, removed, bosses_met, actions, counts, mut used, last_fallen, .. } = self;
        let view = cache.view();
        debug_assert!(*view == game.view(), "the cached view is stale");
        let outcome = match view.status {
            Status::Victory => Outcome::Victory,
            Status::Defeat => Outcome::Defeat,
            _ => Outcome::Stuck,
        };
        let tally = last_fallen.filter(|_| outcome == Outcome::Defeat).and_then(|hero| game.tally(hero));
        let tallies = || view.heroes().filter_map(|hero| game.tally(hero.id)).chain(&removed);
        used.extend(
            view.items()
                .filter(|item| item.keepsake || item.worn)
                .filter_map(|item| Some(view.look(&item.look)?.name.clone())),
        );
        let is_usable = |look: &&Look| {
            look.item.as_ref().is_some_and(|it| !it.unknown && it.group != ItemGroup::Treasure)
        };
        let abilities =
            view.party.sheets.iter().flat_map(|sheet| &sheet.abilities).filter_map(|kind| view.look(kind));
        let usable = view.legend.values().map(Arc::as_ref).filter(is_usable).chain(abilities);
        let learnt = view.party.sheets.iter().flat_map(|sheet| &sheet.perks);
        GameResult {
            seed,
            outcome,
            depth: view.depth,
            actions,
            hash: format!("{:08x}", game.check_value()),
            place: view.party.place.clone(),
            level: view.party.level,
            classes: view.party.sheets.iter().map(|sheet| sheet.class.clone()).collect(),
            route: view.route.visited.iter().map(|stop| stop.stage.clone()).collect(),
            bosses: bosses_met,
            moods: view.route.visited.iter().filter_map(|stop| stop.mood.clone()).collect(),
            subclasses: learnt
                .filter(|kind| view.look(kind).is_some_and(|look| look.subclass))
                .cloned()
                .collect(),
            relics: view
                .items()
                .filter(|item| item.worn && view.is_relic(item))
                .map(|item| item.look.clone())
                .collect(),
            curses: view.party.sheets.iter().flat_map(|sheet| &sheet.curses).cloned().collect(),
            killer: tally.and_then(|tally| tally.felled_by.clone()),
            damage_taken: tallies().map(|tally| tally.taken).sum(),
            falls: tallies().map(|tally| tally.falls).sum(),
            worst_blow: tallies().map(|tally| tally.worst_blow).max().unwrap_or(0),
            counts,
            found: usable.map(|look| look.name.clone()).collect(),
            used,
        }
    }
}

/// Consecutive seeds give every order in turn, and change the first class fastest.
fn permutation(mut classes: Vec<Kind>, mut seed: u64) -> Vec<Kind> {
    let next = |left: u64| {
        let nth = seed % left;
        seed /= left;
        nth as usize
    };
    let picks: Vec<usize> = (1..=classes.len() as u64).rev().map(next).collect();
    picks.into_iter().map(|nth| classes.remove(nth)).collect()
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
