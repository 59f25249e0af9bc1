//! Handing an absent hero to someone who has lost their token.

use std::time::{Duration, Instant};

use protocol::{Claim, ErrorCode, Failure, Id, ServerMessage};

use super::JoinRequest;
use super::connections::{Claimant, ConnectionId, Links};
use super::open_game::Session;
use crate::save::journal::Entry;

/// How long the party has to vouch for someone.
const CLAIM_WAIT: Duration = Duration::from_secs(60);

impl Session {
    /// Records who has played beside whom, since only they can vouch for each other. A new hero is a
    /// stranger to all who are absent, and any hero has met all who are present.
    pub(super) fn note_meetings(&mut self, links: &mut Links, hero: Id, is_new: bool, now: Instant) {
        let roster = &self.run.roster;
        let others = roster.seats.keys().copied().filter(|&other| other != hero);
        let changed = |&other: &Id| match links.link_of(other) {
            Some(_) => !roster.have_met(hero, other),
            None => is_new,
        };
        let others: Vec<_> = others.filter(changed).collect();
        if !others.is_empty() {
            self.record(links, &Entry::Met(hero, others, !is_new), now).ok();
        }
    }

    pub(super) fn open_claim(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        visitor: JoinRequest,
        hero: Id,
        now: Instant,
    ) -> Result<(), Failure> {
        let refusal = |why: &str| Err(Failure::new(ErrorCode::NameTaken, why));
        if links.link_of(hero).is_some() || links.claimants.contains_key(&hero) {
            return refusal("That hero is being played, or asked for, by someone else.");
        }
        if visitor.owns_the_store {
            self.hand_over(links, link, visitor, hero, now);
            return Ok(());
        }
        let friends = links
            .players
            .iter()
            .filter(|(_, it)| !it.is_companion && self.run.roster.have_met(it.hero, hero));
        let friends: Vec<_> = friends.map(|(&link, _)| link).collect();
        if friends.is_empty() {
            return refusal(
                "No one who has played beside that hero is here to vouch for you. Ask again when a friend is.",
            );
        }
        links.newcomers.remove(&link);
        links.claimants.insert(hero, Claimant { link, visitor, until: now + CLAIM_WAIT });
        friends
            .into_iter()
            .for_each(|friend| links.say(friend, ServerMessage::Claim(Claim::new(hero, true))));
        Ok(())
    }

    pub(super) fn vouch(&mut self, links: &mut Links, hero: Id, yes: bool, now: Instant) {
        let Some(Claimant { link, visitor, .. }) = links.close_claim(hero) else { return };
        if yes {
            self.hand_over(links, link, visitor, hero, now);
        } else {
            links.dismiss(link, not_handed_over());
        }
    }

    fn hand_over(
        &mut self,
        links: &mut Links,
        link: ConnectionId,
        visitor: JoinRequest,
        hero: Id,
        now: Instant,
    ) {
        let token = visitor.fingerprint();
        if self.run.roster.hero_of(token).is_none()
            && self.record(links, &Entry::Reseat(hero, token), now).is_ok()
        {
            self.welcome(links, link, visitor, hero, now);
        } else {
            links.dismiss(link, not_handed_over());
        }
    }

    /// A claim lapses when its time is up, or its hero is taken or gone.
    pub(super) fn review_claims(&mut self, links: &mut Links, now: Instant) {
        let lapsed = |links: &Links, hero: Id, claimant: &Claimant| {
            claimant.until <= now
                || links.link_of(hero).is_some()
                || !self.run.roster.seats.contains_key(&hero)
        };
        let heroes = links.claimants.iter().filter(|&(&hero, claimant)| lapsed(links, hero, claimant));
        for hero in heroes.map(|(&hero, _)| hero).collect::<Vec<_>>() {
            self.vouch(links, hero, false, now);
        }
    }
}

fn not_handed_over() -> Failure {
    Failure::new(ErrorCode::NameTaken, "The party did not hand that hero over.")
}
