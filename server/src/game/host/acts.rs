//! Acts are done at once, refused, or held like a chess premove until their hero is ready.

use std::collections::BTreeSet;
use std::time::Instant;

use engine::{Input, Order, Refusal};
use protocol::{Act, Held, HeroState, Id, RefusalCode, ServerMessage};

use super::connections::{ConnectionId, Links};
use super::open_game::Session;
use crate::save::journal::Entry;

impl Session {
    pub(super) fn act(&mut self, links: &mut Links, link: ConnectionId, hero: Id, act: Act, now: Instant) {
        let by_companion = links.companion_of(hero) == Some(link);
        if let Some((code, why)) = self.bars(hero, by_companion, &act.action) {
            return links.refuse(link, act.seq, code, why);
        }
        let order = self.run.game.order(hero, act.seq, act.seen, act.action);
        match self.carry_out(links, link, &order, now) {
            Ok(()) => {}
            // A held act would start a friend's patience clock.
            Err(Refusal::NotReady) if by_companion => {
                links.refuse(link, order.seq, RefusalCode::Stale, "A companion holds nothing.");
            }
            Err(Refusal::NotReady) => {
                replace_held(links, link);
                links.tell(link, ServerMessage::Held(Held::new(order.seq, self.run.game.waiting_for(hero))));
                links.players.entry(link).and_modify(|player| player.held = Some(order));
            }
            Err(refusal) => {
                self.clocks.stretch(hero, now);
                links.overrule(link, order.seq, &refusal);
            }
        }
    }

    pub(super) fn cancel(&mut self, links: &mut Links, link: ConnectionId) {
        if let Some(order) = take_held(links, link) {
            links.refuse(link, order.seq, RefusalCode::Cancelled, "You took that back.");
        }
    }

    /// Runs each held act whose time has come, and refuses each that can no longer run.
    pub(super) fn release_held(&mut self, links: &mut Links, now: Instant) {
        while holders(links).into_iter().any(|link| self.release(links, link, now)) {}
    }

    /// Returns whether the act has had its answer.
    fn release(&mut self, links: &mut Links, link: ConnectionId, now: Instant) -> bool {
        let Some(order) = take_held(links, link) else { return false };
        // The rules alone would keep it through a pause, and let a down hero hand things over.
        let outcome = match self.recorder.view().hero(order.hero).map(|hero| hero.state) {
            Some(HeroState::Away) => Err(Refusal::Away),
            Some(HeroState::Down) => Err(Refusal::Down),
            _ => self.carry_out(links, link, &order, now),
        };
        match outcome {
            Ok(()) => {}
            Err(Refusal::NotReady | Refusal::Paused) => {
                links.players.entry(link).and_modify(|player| player.held = Some(order));
                return false;
            }
            Err(refusal) => links.overrule(link, order.seq, &refusal),
        }
        true
    }

    fn carry_out(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        order: &Order,
        now: Instant,
    ) -> Result<(), Refusal> {
        links.players.entry(link).and_modify(|player| player.under_way = Some(order.seq));
        // An older act must be refused before `last_seq` passes it, or it would seem to be done.
        let entry = Entry::Play(Input::Act(order.clone()));
        let outcome = self.record_then(links, &entry, now, |links| replace_held(links, link));
        links.players.entry(link).and_modify(|player| player.under_way = None);
        outcome?;
        links.did(link, order.seq);
        // Otherwise free acts could keep friends waiting without end.
        if order.action.takes_time() {
            self.clocks.restart(order.hero)
        } else {
            self.clocks.stretch(order.hero, now)
        }
        Ok(())
    }

    /// The heroes that some held act waits for.
    pub(super) fn awaited(&self, links: &Links) -> BTreeSet<Id> {
        let holding = links.players.values().filter(|player| player.held.is_some());
        holding.flat_map(|player| self.run.game.waiting_for(player.hero)).collect()
    }
}

fn holders(links: &Links) -> Vec<ConnectionId> {
    links.players.iter().filter(|(_, player)| player.held.is_some()).map(|(&link, _)| link).collect()
}

fn take_held(links: &mut Links, link: ConnectionId) -> Option<Order> {
    links.players.get_mut(&link)?.held.take()
}

fn replace_held(links: &mut Links, link: ConnectionId) {
    if let Some(order) = take_held(links, link) {
        links.refuse(link, order.seq, RefusalCode::Replaced, "You chose something else.");
    }
}
