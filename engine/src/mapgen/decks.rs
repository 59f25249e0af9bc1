//! Deals a floor its vaults, mood, elites and event from decks, so that a run repeats none of them.
//!
//! The decks are not saved. To find which cards are left, each deal replays those of the run's earlier
//! stages.

use std::collections::BTreeSet;

use protocol::{Kind, Role};

use crate::content::{Content, Elite, EventDef, FloorMood, Habitat, Ref, Stage, Table, Vault};
use crate::itinerary::{Itinerary, Stop};
use crate::percent;
use crate::rng::Rng;
use crate::work_budget::Budget;
use crate::world::RouteChoices;

const PUZZLE_PERCENT: u32 = 50;

/// Everything about a floor that depends on the rest of its run.
#[derive(Clone, Debug)]
pub(crate) struct Hand<'a> {
    pub stop: Stop<'a>,
    /// An index into the stage's drawings.
    pub drawing: usize,
    pub vaults: Vec<&'a Kind>,
    pub mood: Option<&'a Kind>,
    pub elites: Vec<&'a Kind>,
    pub event: Option<&'a Kind>,
    /// The number of monsters for a lone hero, before the mood changes it.
    pub population: u32,
    /// The percent chance that a band is awake from the start, if a rung sets one.
    pub awake: Option<u32>,
}

pub(crate) fn deal<'a>(
    content: &'a Content,
    seed: &str,
    choices: &RouteChoices,
    id: &Kind,
) -> Option<Hand<'a>> {
    let (stop, itinerary) = (Stop::of(content, id)?, Itinerary::new(content, seed, choices));
    let mut dealer = Dealer {
        content,
        challenge: choices.challenge,
        vaults: Deck::new(&content.vaults, seed, "vaults"),
        moods: Deck::new(&content.moods, seed, "moods"),
        elites: Deck::new(&content.elites, seed, "elites"),
        events: Deck::new(&content.events, seed, "events"),
    };
    itinerary.stops_before(stop, None).into_iter().for_each(|earlier| _ = dealer.deal(earlier));
    let mut hand = dealer.deal(stop);
    hand.drawing =
        Rng::new(&format!("{seed} drawing {id}"), 0).below(stop.stage.drawings().count() as u32) as usize;
    hand.population = percent::rounded_up(hand.population, itinerary.length.map_or(100, |it| it.population));
    Some(hand)
}

struct Dealer<'a> {
    content: &'a Content,
    challenge: u32,
    vaults: Deck<'a, Vault>,
    moods: Deck<'a, FloorMood>,
    elites: Deck<'a, Elite>,
    events: Deck<'a, EventDef>,
}

impl<'a> Dealer<'a> {
    fn deal(&mut self, stop: Stop<'a>) -> Hand<'a> {
        let (stage, habitat) = (stop.stage, self.content.habitat(stop.id, stop.stage));
        // Rungs change only the ordinary floors.
        let challenge = if stage.role == Role::Floor { self.challenge } else { 0 };
        let rungs = || self.content.rungs_up_to(challenge).map(|(_, rung)| rung);
        let mood_percent = rungs().filter_map(|rung| rung.moods).fold(stage.moods, u32::max);
        let mood = stage.mood.as_deref();
        let mood =
            mood.or_else(|| self.moods.draw_by_chance(mood_percent, |_, it| it.found.weight_at(habitat)));
        let more_elites = mood.and_then(|mood| self.content.moods.get(mood)).map_or(0, |mood| mood.elites);
        let elites = (0..stage.elites + more_elites + rungs().map(|rung| rung.elites).sum::<u32>())
            .map_while(|_| self.elites.draw_or_reuse(|_, it| it.found.weight_at(habitat)))
            .collect();
        let event = self.events.draw_by_chance(stage.events, |_, it| it.found.weight_at(habitat));
        let vaults = self.deal_vaults(stage, habitat);
        let awake = rungs().filter_map(|rung| rung.awake).max();
        Hand { stop, drawing: 0, vaults, mood, elites, event, population: stage.population, awake }
    }

    /// A vault is reused only if the floor would otherwise have none, or if one of the stage's `decks` has no
    /// new vault left.
    fn deal_vaults(&mut self, stage: &'a Stage, habitat: Habitat<'_>) -> Vec<&'a Kind> {
        let (content, deck) = (self.content, &mut self.vaults);
        let mut hand: Vec<&Kind> = stage.landmarks.iter().map(Ref::id).collect();
        for (named, &percent) in &stage.decks {
            let members: BTreeSet<&Kind> =
                content.get(named).iter().flat_map(|it| &it.cards).map(Ref::id).collect();
            if deck.rng.chance(percent) {
                hand.extend(deck.draw_or_reuse(|id, _| members.contains(id).into()));
            }
        }
        let wanted = deck.rng.roll(stage.vaults) as usize;
        let weight_if = |puzzle| {
            move |_: &Kind, it: &Vault| if it.puzzle == puzzle { it.found.weight_at(habitat) } else { 0 }
        };
        let has_puzzle = hand.iter().any(|&id| content.vaults.get(id).is_some_and(|vault| vault.puzzle));
        if hand.len() < wanted && !has_puzzle {
            hand.extend(deck.draw_by_chance(PUZZLE_PERCENT, weight_if(true)));
        }
        for _ in hand.len()..wanted {
            if deck.budget.is_spent() {
                break;
            }
            hand.extend(deck.draw(weight_if(false)));
        }
        if hand.is_empty() && wanted > 0 {
            hand.extend(deck.reuse(weight_if(false)));
        }
        hand
    }
}

/// Each way of drawing takes a function that gives an entry's weight.
struct Deck<'a, T> {
    /// Each entry, and whether it has been drawn.
    cards: Vec<(&'a Kind, &'a T, bool)>,
    rng: Rng,
    budget: Budget,
}

impl<'a, T> Deck<'a, T> {
    fn new(table: &'a Table<T>, seed: &str, name: &str) -> Self {
        let cards = table.iter().map(|(id, entry)| (id, &**entry, false)).collect();
        Self { cards, rng: Rng::new(&format!("{seed} {name}"), 0), budget: Budget::default() }
    }

    fn draw(&mut self, weight: impl Fn(&Kind, &T) -> u32) -> Option<&'a Kind> {
        self.pick(|id, entry, is_drawn| if is_drawn { 0 } else { weight(id, entry) })
    }

    /// Picks among all the cards, drawn or not.
    fn reuse(&mut self, weight: impl Fn(&Kind, &T) -> u32) -> Option<&'a Kind> {
        self.pick(|id, entry, _| weight(id, entry))
    }

    fn draw_or_reuse(&mut self, weight: impl Fn(&Kind, &T) -> u32) -> Option<&'a Kind> {
        self.draw(&weight).or_else(|| self.reuse(&weight))
    }

    fn draw_by_chance(&mut self, percent: u32, weight: impl Fn(&Kind, &T) -> u32) -> Option<&'a Kind> {
        self.rng.chance(percent).then(|| self.draw(weight))?
    }

    fn pick(&mut self, weight: impl Fn(&Kind, &T, bool) -> u32) -> Option<&'a Kind> {
        self.budget.try_spend(1 + self.cards.len() / 4).then_some(())?;
        let weights = self.cards.iter().map(|&(id, entry, is_drawn)| weight(id, entry, is_drawn));
        let nth = self.rng.weighted(weights.enumerate())?;
        let (id, _, is_drawn) = &mut self.cards[nth];
        *is_drawn = true;
        Some(id)
    }
}
