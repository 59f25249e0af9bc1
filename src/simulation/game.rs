//! One game, from its first floor to its end.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use engine::{Content, Game, Input, Setup, ViewCache};
use protocol::{Action, Difficulty, Event, HeroState, Id, ItemGroup, Kind, Look, Status, View};
use serde::Serialize;
use tactics::{Bot, PlayStyle};

/// How long people are taken to need for a round in danger, and for any other step.
const ROUND_MS: u64 = 2_000;
const STEP_MS: u64 = 200;
/// A floor that takes more passes than this is stuck, and so is a party that sits still for more than
/// `LONGEST_LULL`. For half of that, bots may only be making way for each other.
const LONGEST_FLOOR: u32 = 8_000;
const LONGEST_LULL: u32 = 12;

/// What is the same in every game of a batch.
pub(crate) struct Plan {
    pub content: Arc<Content>,
    pub difficulty: Difficulty,
    pub start_depth: Option<u32>,
    /// One for each hero.
    pub styles: Vec<PlayStyle>,
    /// With none, each seed starts at another class and goes round them.
    pub classes: Vec<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Victory,
    Defeat,
    Stuck,
}

/// What came of one game. It is also the line that `--json` prints.
#[derive(Serialize)]
pub(crate) struct Record {
    pub seed: u64,
    pub outcome: Outcome,
    pub depth: u32,
    pub actions: u64,
    /// Differs, almost surely, between games that went different ways.
    pub hash: String,
    pub place: Arc<str>,
    pub level: u32,
    pub classes: Vec<Kind>,
    /// What brought the last hero down, in a lost run.
    pub killer: Option<Arc<str>>,
    /// By all heroes together.
    pub damage_taken: u32,
    pub falls: u32,
    #[serde(flatten)]
    pub counts: Counts,
    /// The items and abilities that the party came across.
    #[serde(skip)]
    pub met: BTreeSet<Arc<str>>,
    /// Those of them that it used, threw or wore.
    #[serde(skip)]
    pub used: BTreeSet<Arc<str>>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Counts {
    /// How long the run would take people.
    pub play_ms: u64,
    /// For how much of that a hero is down, on average.
    pub down_ms: u64,
    pub actions_in_danger: u64,
    /// Those of them in a round that was shared with a friend.
    pub actions_shared: u64,
    pub refusals: u64,
}

struct Table {
    game: Game,
    view_cache: ViewCache,
    bots: Vec<(Id, Bot)>,
    actions: u64,
    counts: Counts,
    used: BTreeSet<Arc<str>>,
    last_fallen: Option<Id>,
}

pub(crate) fn play(plan: &Plan, seed: u64) -> Record {
    let mut table = Table::new(plan, seed);
    let (mut place, mut passes, mut lull) = (table.view_cache.view().party.place.clone(), 0, 0);
    while table.view_cache.view().status == Status::Playing && passes < LONGEST_FLOOR && lull < LONGEST_LULL {
        lull = if table.pass() { 0 } else { lull + 1 };
        if lull > LONGEST_LULL / 2 {
            table.let_the_clocks_run();
        }
        passes += 1;
        if place != table.view_cache.view().party.place {
            (place, passes) = (table.view_cache.view().party.place.clone(), 0);
        }
    }
    table.into_record(seed)
}

impl Table {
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
        // The first to join leads, and friends would put the sturdiest of the sensible in front.
        let build = |class| legend.get(class).and_then(|look| look.class.as_ref()).map(|class| class.hp);
        party.sort_by_key(|&(style, class)| (style == PlayStyle::Reckless, Reverse(build(class))));
        for (nth, &(_, class)) in (1..).zip(&party) {
            game.step(&Input::Join { name: format!("Bot {nth}").into(), class: Some(class.clone()) }).ok();
        }
        let view_cache = ViewCache::new(&game);
        let bots = view_cache
            .view()
            .heroes()
            .zip(party)
            .map(|(hero, (style, _))| (hero.id, Bot::new(hero.id, style)))
            .collect();
        Self {
            game,
            view_cache,
            bots,
            actions: 0,
            counts: Counts::default(),
            used: BTreeSet::new(),
            last_fallen: None,
        }
    }

    /// Lets each bot act once, as people would at the same time. Returns whether any did.
    fn pass(&mut self) -> bool {
        let (actions, in_danger) = (self.actions, self.counts.actions_in_danger);
        (0..self.bots.len()).for_each(|nth| self.take_turn(nth));
        if self.actions > actions {
            let ms = if self.counts.actions_in_danger > in_danger { ROUND_MS } else { STEP_MS };
            let down = self.view_cache.view().heroes().filter(|hero| hero.state == HeroState::Down).count();
            self.counts.play_ms += ms;
            self.counts.down_ms += ms * down as u64 / self.bots.len() as u64;
        }
        self.actions > actions
    }

    fn take_turn(&mut self, nth: usize) {
        let (id, bot) = &mut self.bots[nth];
        let (Some(action), Some(hero)) =
            (bot.choose(self.view_cache.view()), self.view_cache.view().hero(*id))
        else {
            return;
        };
        let (used, takes_time) = (name_of_means(self.view_cache.view(), &action), action.takes_time());
        self.actions += 1;
        let order = self.game.order(*id, self.actions, None, action);
        let Ok(events) = self.game.step(&Input::Act(order)) else {
            self.counts.refusals += 1;
            return bot.handle_refusal();
        };
        self.counts.actions_in_danger += u64::from(takes_time && hero.danger);
        self.counts.actions_shared += u64::from(takes_time && hero.fight.is_some());
        self.used.extend(used);
        let fell = |event: &Event| if let Event::Fell { hero } = event { Some(*hero) } else { None };
        self.last_fallen = events.iter().rev().find_map(fell).or(self.last_fallen);
        self.view_cache.update(&self.game);
    }

    /// What a server's clocks, and a player's thinning patience, would bring about.
    fn let_the_clocks_run(&mut self) {
        self.bots.iter_mut().for_each(|(_, bot)| bot.stop_waiting());
        if self.game.step(&Input::Depart).is_ok() {
            self.view_cache.update(&self.game);
        }
    }

    fn into_record(self, seed: u64) -> Record {
        let Self { game, view_cache, actions, counts, mut used, last_fallen, .. } = self;
        let view = view_cache.view();
        debug_assert!(*view == game.view(), "the kept view fell behind");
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
        let is_kit = |look: &&Look| {
            look.item.as_ref().is_some_and(|it| !it.unknown && it.group != ItemGroup::Treasure)
        };
        let abilities =
            view.party.sheets.iter().flat_map(|sheet| &sheet.abilities).filter_map(|kind| view.look(kind));
        let usable = view.legend.values().map(Arc::as_ref).filter(is_kit).chain(abilities);
        Record {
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
            met: usable.map(|look| look.name.clone()).collect(),
            used,
        }
    }
}

/// The ability or the item that an action uses. Trying an unknown one does not make it matter.
fn name_of_means(view: &View, action: &Action) -> Option<Arc<str>> {
    let look = match action {
        Action::Ability { ability, .. } => ability,
        Action::Use { item } | Action::UseAt { item, .. } | Action::Throw { item, .. } => {
            view.entity(*item)?.look()?
        }
        _ => return None,
    };
    Some(view.look(look)?.name.clone())
}
