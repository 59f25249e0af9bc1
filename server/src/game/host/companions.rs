//! Heroes that bots play. The host asks for a bot for each such hero while a human player is connected.
//! A stand-in is a companion that plays a human's hero until the human returns.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use engine::Input;
use protocol::{Action, ErrorCode, Failure, Hello, HeroState, Id, Kind, RefusalCode, Role, limits};

use super::{Connections, LiveRun};
use crate::save::journal_entry::Entry;

const NAMES: [&str; limits::HEROES] =
    ["Wick", "Tallow", "Flint", "Cinder", "Taper", "Rush", "Tinder", "Sconce"];
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct CompanionRequest {
    pub hero: Id,
    pub hello: Hello,
}

#[derive(Default)]
pub(super) struct Companions {
    pub requests: VecDeque<CompanionRequest>,
    retry_at: BTreeMap<Id, Instant>,
}

impl Companions {
    pub(super) fn update(&mut self, game_name: &str, run: &LiveRun, conns: &mut Connections, now: Instant) {
        let needed = heroes_needing_companions(run, conns);
        while let Some(conn) = conns.find_player(|it| it.is_companion && !needed.contains(&it.hero)) {
            conns.close(conn, not_needed());
        }
        self.retry_at.retain(|hero, _| needed.contains(hero));
        for hero in run.view().heroes().filter(|hero| needed.contains(&hero.id)) {
            if conns.companion_of(hero.id).is_none()
                && self.retry_at.get(&hero.id).is_none_or(|&at| at <= now)
            {
                self.retry_at.insert(hero.id, now + RETRY_INTERVAL);
                let mut hello = Hello::new(&*hero.name, game_name);
                hello.run = Some(run.id().to_string());
                self.requests.push_back(CompanionRequest { hero: hero.id, hello });
            }
        }
    }

    pub(super) fn deadline(&self, conns: &Connections) -> Option<Instant> {
        self.retry_at.iter().filter(|&(&hero, _)| conns.companion_of(hero).is_none()).map(|(_, &at)| at).min()
    }
}

pub(super) fn heroes_needing_companions(run: &LiveRun, conns: &Connections) -> BTreeSet<Id> {
    if conns.has_humans() && !run.is_over() { run.roster().played_by_companions() } else { BTreeSet::new() }
}

pub(super) fn not_needed() -> Failure {
    Failure::new(ErrorCode::Removed, "No companion is needed for that hero now.")
}

pub(super) fn recruit(run: &LiveRun, by: Id, class: Option<&str>) -> Result<Entry, &'static str> {
    let roster = run.roster();
    if roster.locked && roster.owner != Some(by) {
        return Err("This game is locked. Only whoever made it can add a companion.");
    }
    // After a dismissal, allow no new companion on this floor, or players could swap out wounded ones.
    if roster.dismissed_on_floor && run.view().party.role != Role::Hearth {
        return Err("A companion was dismissed on this floor. Another can join on the next.");
    }
    let name = NAMES.into_iter().find(|name| run.hero_named(name).is_none()).ok_or("The party is full.")?;
    Ok(Entry::AddCompanion(Input::Join { name: name.into(), class: class.map(Kind::from) }))
}

/// Stops the bot that plays `hero` for an absent player. Returns whether there was such a bot.
pub(super) fn end_stand_in(run: &mut LiveRun, conns: &mut Connections, hero: Id, now: Instant) -> bool {
    if !run.roster().stand_ins.contains(&hero) || run.apply(conns, &Entry::StandIn(hero, false), now).is_err()
    {
        return false;
    }
    conns.companion_of(hero).into_iter().for_each(|conn| conns.close(conn, not_needed()));
    // Continue the human's act numbers (`seq`) after the stand-in bot's, so that none is reused.
    let last_seq = run.view().hero(hero).map_or(0, |hero| hero.last_seq);
    for player in conns.players.values_mut().filter(|player| player.hero == hero) {
        player.highest_seq = player.highest_seq.max(last_seq);
    }
    true
}

pub(super) fn check_act(
    run: &LiveRun,
    hero: Id,
    is_companion: bool,
    action: &Action,
) -> Result<(), (RefusalCode, &'static str)> {
    if !is_companion && run.roster().stand_ins.contains(&hero) {
        return Err((RefusalCode::Away, "A companion plays your hero until you come back."));
    }
    // A companion may agree to another hero's call to take the stairs, but may not start such a call.
    let starts_call = is_companion && *action == Action::Descend && run.view().party.call.is_none();
    if starts_call && !only_companions_can_flee(run) {
        return Err((RefusalCode::Stale, "No one is calling."));
    }
    Ok(())
}

/// Whether the party is in the game's final chase, and only bots' heroes are still standing.
fn only_companions_can_flee(run: &LiveRun) -> bool {
    let (view, companions) = (run.view(), run.roster().played_by_companions());
    let mut standing = view.heroes().filter(|hero| hero.state == HeroState::Standing);
    view.party.role == Role::Flight && standing.all(|hero| companions.contains(&hero.id))
}
