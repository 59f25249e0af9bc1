//! Plays a hero using only what the view shows.

mod action_planner;
mod fight;
mod gear_value;
mod healing;
mod inventory;
mod perks;
mod pseudo_random;
mod reckless;
mod tab;
mod travel;
mod turn_context;
mod voting;

use action_planner::ActionPlanner;
use protocol::{Action, HeroState, Id, Kind, Pos, Status, View};
pub use turn_context::PlayStyle;
use turn_context::TurnContext;

use crate::paths::KnownMap;

/// Call [`Bot::choose`] whenever the view has changed and the bot has no unanswered act.
pub struct Bot {
    hero: Id,
    style: PlayStyle,
    /// The heroes that humans play. Set only if this bot is a companion, which follows a human.
    people: Option<Vec<Id>>,
    /// The heroes played by companion bots. This bot never follows one of them as its leader.
    companions: Vec<Id>,
    /// The ids of the ways and the subclasses that the bot takes wherever they are offered.
    preferred: Vec<Kind>,
    planner: Option<ActionPlanner>,
}

impl Bot {
    /// By default the bot follows whichever standing hero joined first. If that is `hero`, the bot leads.
    pub fn new(hero: Id, style: PlayStyle) -> Self {
        Self { hero, style, people: None, companions: Vec::new(), preferred: Vec::new(), planner: None }
    }

    /// Makes the bot a companion: it follows these humans' heroes, and leaves loot and choices to them.
    pub fn become_companion_of(&mut self, people: Vec<Id>) {
        self.people = Some(people);
    }

    pub fn set_companions(&mut self, heroes: Vec<Id>) {
        self.companions = heroes;
    }

    pub fn prefer(&mut self, ids: Vec<Kind>) {
        self.preferred = ids;
    }

    /// `None` if the hero is not ready, or has nothing to do until the view changes.
    pub fn choose(&mut self, view: &View) -> Option<Action> {
        let live = view.status == Status::Playing && view.party.paused_by.is_none();
        let me = view.hero(self.hero).filter(|me| live && me.state == HeroState::Standing && me.ready)?;
        let planner = ActionPlanner::for_current_floor(&mut self.planner, view, me);
        let mut map = KnownMap::new(view);
        planner.navigator.block_remembered_obstacles(&mut map);
        let ctx = TurnContext::new(map, me, self.style, self.people.as_deref(), &self.companions);
        let action = planner.choose(&ctx)?;
        let vote = (action == Action::Descend).then(|| voting::choose(&ctx, &self.preferred));
        let subclass =
            matches!(action, Action::Learn { .. }).then(|| perks::preferred(&ctx, &self.preferred));
        vote.or(subclass).flatten().or(Some(action))
    }

    /// Call when the bot's last act was refused, except if the reason was an out-of-date view.
    pub fn handle_refusal(&mut self) {
        self.planner.iter_mut().for_each(ActionPlanner::handle_refusal);
    }

    /// Call when nothing has happened for a while, so that the bot stops waiting for friends.
    pub fn stop_waiting(&mut self) {
        self.planner.iter_mut().for_each(ActionPlanner::stop_waiting);
    }

    /// The bot attacks the foe or collects the item on the pinged cell, or else goes to stand there.
    pub fn handle_ping(&mut self, view: &View, at: Pos) {
        let Some(me) = view.hero(self.hero) else { return };
        ActionPlanner::for_current_floor(&mut self.planner, view, me).handle_ping(view, at);
    }
}
