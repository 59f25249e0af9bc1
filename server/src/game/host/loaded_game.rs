use std::time::{Duration, Instant};

use engine::Input;
use protocol::{
    Chat, ClientMessage, ErrorCode, Failure, HeroState, Id, Kind, Ping, Role, ServerMessage, Table, View,
    limits, text,
};

use super::acts::{self, ActRunner};
use super::companions::{self, Companions};
use super::{
    ConnectionId, Connections, LiveRun, Outgoing, Player, Timers, applicants, intentions, join,
    lost_hero_claims, party_status,
};
use crate::client_errors::{Result, bad_message, not_allowed};
use crate::save::journal_entry::Entry;
use crate::save::roster::Patience;

const UNLOAD_DELAY: Duration = Duration::from_secs(60);

pub(super) struct LoadedGame {
    pub run: LiveRun,
    pub companions: Companions,
    timers: Timers,
    empty_since: Option<Instant>,
}

impl LoadedGame {
    pub(super) fn new(run: LiveRun, default_patience: Option<Duration>) -> Self {
        let timers = Timers::new(run.roster().patience.map_or(default_patience, Patience::duration));
        Self { run, companions: Companions::default(), timers, empty_since: None }
    }

    pub(super) fn handle_message(
        &mut self,
        conns: &mut Connections,
        conn: ConnectionId,
        message: ClientMessage,
        now: Instant,
    ) -> Result<()> {
        if message == ClientMessage::Sync {
            conns.outbox.send_state(conn, Outgoing::Frame(self.run.recorder.snapshot()));
            return Ok(());
        }
        let Some(&Player { hero, is_companion, .. }) = conns.players.get(&conn) else {
            if let (ClientMessage::Chat { text }, Some(spectator)) = (message, conns.spectators.get(&conn)) {
                let mut chat = validate_chat(&spectator.name, &text)?;
                chat.spectator = true;
                conns.broadcast_chat(chat, self.run.view());
            }
            return Ok(());
        };
        let Self { run, timers, .. } = self;
        let ends_stand_in =
            matches!(message, ClientMessage::Leave | ClientMessage::Resume | ClientMessage::Regroup);
        if ends_stand_in && !is_companion && companions::end_stand_in(run, conns, hero, now) {
            let is_away = run.view().hero(hero).is_some_and(|hero| hero.state == HeroState::Away);
            // Stop if dismissing the stand-in bot already left the hero in the state that was asked for.
            if is_away == (message == ClientMessage::Leave) {
                return Ok(());
            }
        }
        match message {
            ClientMessage::Act(act) => {
                ActRunner { run, timers, conns, now }.submit(conn, hero, is_companion, act)
            }
            ClientMessage::Cancel => acts::cancel(conns, timers, conn),
            ClientMessage::Alive => timers.extend_patience(hero, now),
            ClientMessage::Chat { text } => {
                let chat = validate_chat(run.view().hero(hero).map_or("", |hero| &hero.name), &text)?;
                timers.extend_patience(hero, now);
                conns.broadcast_chat(chat, run.view());
            }
            ClientMessage::Ping { at } if run.view().size().contains(at) => {
                timers.extend_patience(hero, now);
                conns.broadcast(ServerMessage::Ping(Ping::new(hero, at)));
            }
            ClientMessage::Ping { .. } => return Err(bad_message("That cell is not on this floor.")),
            _ if is_companion && message != ClientMessage::Resume => {
                return Err(not_allowed("That is for people to decide."));
            }
            // A companion plays this hero, so its player has nothing to show and no one to wait for.
            ClientMessage::Intend(_) | ClientMessage::Hurry if run.roster().stand_ins.contains(&hero) => {}
            ClientMessage::Intend(intend) => {
                intentions::validate(run.view(), hero, &intend)?;
                conns.players.entry(conn).and_modify(|player| player.intend = intend);
            }
            // A needless hurry is no error, since the friend may have acted while it was on its way.
            ClientMessage::Hurry => _ = timers.hurries.start(run.view(), hero),
            ClientMessage::DismissCompanion { hero } if !run.roster().companions.contains(&hero) => {
                if !companions::end_stand_in(run, conns, hero, now) {
                    return Err(not_allowed("No companion plays that hero."));
                }
                // Ignore the error that a downed hero gives: such a hero cannot leave, and stays on the map.
                run.apply(conns, &Entry::Play(Input::Leave { hero }), now).ok();
            }
            ClientMessage::QuickSlots { slots } => {
                validate_quick_slots(run.view(), &slots)?;
                // Once the run is over, there is nothing to keep them for.
                run.apply(conns, &Entry::QuickSlots(hero, slots), now).ok();
            }
            ClientMessage::Patience { ms } => {
                let patience = validate_patience(ms)?;
                run.apply(conns, &Entry::Patience(patience), now).map_err(not_allowed)?;
                timers.set_patience(patience.duration());
            }
            ClientMessage::Vouch { hero: claimed, .. } if !run.roster().have_met(hero, claimed) => {
                return Err(not_allowed("Only someone who has played beside that hero can answer."));
            }
            ClientMessage::Vouch { hero, yes: true } => {
                lost_hero_claims::approve(run, conns, hero, conn, now)
            }
            ClientMessage::Vouch { hero, yes: false } => lost_hero_claims::deny(conns, hero),
            ClientMessage::Admit { id, yes } => {
                applicants::resolve(conns, ConnectionId(id), yes);
                join::answer_requests(run, conns, now);
            }
            message => {
                if message == ClientMessage::StandIn {
                    acts::cancel(conns, timers, conn);
                }
                if let Err(refusal) = run.apply(conns, &journal_entry(run, hero, message)?, now) {
                    conns.outbox.send_state(conn, ServerMessage::Error(not_allowed(refusal)));
                }
            }
        }
        Ok(())
    }

    /// Returns whether the hero was removed. In an ended run, this only disconnects the hero's player.
    pub(super) fn remove_hero(&mut self, conns: &mut Connections, name: &str, now: Instant) -> bool {
        let Some(hero) = self.run.hero_named(name).map(|hero| hero.id) else { return false };
        if self.run.is_over() {
            return conns.human_of(hero).map(|conn| conns.close(conn, removed())).is_some();
        }
        self.run.apply(conns, &Entry::Play(Input::Remove { hero }), now).is_ok()
    }

    /// Whether an act can have changed anything that `update` looks after. Most cannot: the party is as it was,
    /// everyone is connected, and no one waits for anyone or shows an intention.
    pub(super) fn needs_update_after_act(&self, conns: &Connections) -> bool {
        let is_quiet = |table: &Table| {
            table.offline.is_empty()
                && table.holding.is_empty()
                && table.awaited.is_empty()
                && table.hurrying.is_empty()
        };
        let needs_update = self.run.party_has_changed
            || self.timers.has_patience_timer_or_hurry()
            || conns.players_holding_acts().next().is_some()
            || !conns.last_table.as_ref().is_some_and(|(table, _)| is_quiet(table))
            || !conns.intentions.heroes.is_empty();
        debug_assert!(needs_update || party_status::is_current(&self.run, &self.timers, conns));
        needs_update
    }

    pub(super) fn update(&mut self, game_name: &str, conns: &mut Connections, now: Instant) {
        let Self { run, timers, .. } = self;
        let is_removed =
            |player: &Player| !player.is_companion && !run.roster().players.contains_key(&player.hero);
        while let Some(conn) = conns.find_player(is_removed) {
            conns.close(conn, removed());
        }
        let (party, top_rung) = (&run.view().party, run.roster().top_rung());
        if party.role == Role::Hearth && party.rungs.len() > top_rung as usize {
            run.apply(conns, &Entry::Play(Input::LowerRung { to: top_rung }), now).ok();
        }
        lost_hero_claims::expire(run, conns, now);
        applicants::expire(conns, now);
        while let Some(&conn) = conns.spectators.keys().next().filter(|_| run.roster().locked) {
            conns.close(conn, join::locked_to_spectators());
        }
        loop {
            ActRunner { run, timers, conns, now }.retry_held();
            let companions = run.roster().played_by_companions();
            let is_offline = |hero| conns.human_of(hero).is_none() && !companions.contains(&hero);
            let awaited = conns.players_holding_acts().flat_map(|it| run.state.game.waiting_for(it.hero));
            timers.hurries.update(run.view(), |hero| conns.human_of(hero).is_some());
            let awaited = awaited.chain(timers.hurries.awaited(run.view())).collect();
            timers.update(run.view(), is_offline, &awaited, now);
            let Some(input) = timers.pop_expired(now) else { break };
            if run.apply(conns, &Entry::Play(input), now).is_err() {
                break;
            }
        }
        run.party_has_changed = false;
        party_status::broadcast_if_changed(run, timers, conns, now);
        intentions::broadcast_if_changed(run.view(), conns);
        self.empty_since = conns.is_empty().then(|| self.empty_since.unwrap_or(now));
        self.companions.update(game_name, &self.run, conns, now);
    }

    pub(super) fn deadline(&self, conns: &Connections) -> Option<Instant> {
        let journal = &self.run.journal;
        let unload_at = self.empty_since.filter(|_| journal.is_flushed()).map(|since| since + UNLOAD_DELAY);
        let claim =
            conns.claims.values().chain(conns.applicants.values()).map(|&(_, expires_at)| expires_at).min();
        let (timer, companion) = (self.timers.deadline(), self.companions.deadline(conns));
        [timer, companion, claim, unload_at, journal.idle_checkpoint_at()].into_iter().flatten().min()
    }

    pub(super) fn should_unload(&self, conns: &Connections, now: Instant) -> bool {
        let never_played = self.run.state.position == 0;
        let timed_out = self.empty_since.is_some_and(|since| since + UNLOAD_DELAY <= now);
        conns.is_empty() && (self.run.is_over() || never_played || timed_out)
    }
}

fn journal_entry(run: &LiveRun, hero: Id, message: ClientMessage) -> Result<Entry> {
    Ok(match message {
        ClientMessage::Leave => Entry::Play(Input::Leave { hero }),
        ClientMessage::Resume => Entry::Play(Input::Resume { hero }),
        ClientMessage::Regroup => Entry::Play(Input::Regroup { hero }),
        ClientMessage::Pause => Entry::Play(Input::Pause { by: hero }),
        ClientMessage::Unpause => Entry::Play(Input::Unpause { by: hero }),
        ClientMessage::StandIn => Entry::StandIn(hero, true),
        ClientMessage::AddCompanion { class } => {
            companions::recruit(run, hero, class.as_deref()).map_err(not_allowed)?
        }
        ClientMessage::DismissCompanion { hero } => Entry::Play(Input::Remove { hero }),
        ClientMessage::Remove { .. } | ClientMessage::Lock { .. } if run.roster().owner != Some(hero) => {
            return Err(not_allowed("Only whoever made the game can do that."));
        }
        ClientMessage::Remove { hero: target } if target == hero => {
            return Err(not_allowed("You cannot remove yourself."));
        }
        ClientMessage::Remove { hero } => Entry::Play(Input::Remove { hero }),
        ClientMessage::Lock { locked } => Entry::Lock(locked),
        _ => return Err(bad_message("This connection has said hello already.")),
    })
}

fn validate_chat(from: &str, text: &str) -> Result<Chat> {
    let text = text::printable(text);
    if text.trim().is_empty() || text.chars().count() > limits::CHAT_CHARS {
        return Err(bad_message(format!("A chat message has from 1 to {} characters.", limits::CHAT_CHARS)));
    }
    Ok(Chat::new(from, text))
}

fn validate_quick_slots(view: &View, slots: &[Option<Kind>]) -> Result<()> {
    if slots.len() > limits::QUICK_SLOTS || slots.iter().flatten().any(|kind| view.look(kind).is_none()) {
        let most = limits::QUICK_SLOTS;
        return Err(bad_message(format!(
            "There are {most} quick slots at most, and each holds a legend key."
        )));
    }
    Ok(())
}

fn validate_patience(ms: Option<u64>) -> Result<Patience> {
    if ms.is_some_and(|ms| !limits::PATIENCE_MS.contains(&ms)) {
        let (min, max) = limits::PATIENCE_MS.into_inner();
        let why = format!("Patience is from {min} to {max} ms. Leave `ms` out to wait for ever.");
        return Err(bad_message(why));
    }
    Ok(Patience { ms })
}

fn removed() -> Failure {
    Failure::new(ErrorCode::Removed, "You have been removed from this game.")
}
