//! Opening a personal link.

use protocol::{Failure, Question};

use super::menus::Choice;
use crate::address::Endpoint;
use crate::event::{Effect, Event};
use crate::profile::{Identity, Linked, Profile, SavedRun, hash};
use crate::session::{Answer, Query, ServerLogin};
use crate::ui::{FAINT, Menu};

#[derive(Clone)]
pub(crate) struct PersonalLink {
    pub venue: ServerLogin,
    pub code: String,
}

/// What a personal link has brought.
pub(crate) struct SignedIn {
    pub identity: Identity,
    pub runs: Vec<SavedRun>,
}

pub(super) struct SignIn {
    pub link: PersonalLink,
    token: String,
    enquiry: Query,
}

pub(super) fn question(link: PersonalLink) -> Menu<Choice> {
    Menu::new("A personal link")
        .text("This is not an invitation. It is one player's key to their heroes, and lets you play as them.")
        .colored_text(
            FAINT,
            "If a friend sent it, ask for their invite link instead, and tell them to revoke this one.",
        )
        .choice('y', "It is mine: bring my heroes here", Choice::SignIn(Box::new(link)))
        .choice('n', "It is not mine", Choice::Back)
}

impl SignIn {
    pub(super) fn new(link: PersonalLink) -> Self {
        // The token is not known until the server has proved who it is.
        let question = Question::SignIn(protocol::SignIn::new(link.code.clone(), String::new()));
        Self { enquiry: Query::new(&link.venue, question), token: String::new(), link }
    }

    pub(super) fn poll(&mut self) -> Option<Effect> {
        self.enquiry.poll()
    }

    pub(super) fn connected(&mut self, proved: Option<Endpoint>, profile: &Profile) {
        let PersonalLink { venue, code } = &mut self.link;
        venue.settle(proved);
        self.token = profile.token_for_link(&venue.server, code);
        self.enquiry =
            Query::new(venue, Question::SignIn(protocol::SignIn::new(code.clone(), self.token.clone())));
        self.enquiry.send(venue, profile);
    }

    pub(super) fn hear(&mut self, event: Event) -> Option<Result<SignedIn, Failure>> {
        let protocol::Identity { name, player, runs, .. } = match self.enquiry.update(event)? {
            Ok(Answer::Identity(identity)) => identity,
            Ok(_) => return None,
            Err(failure) => return Some(Err(failure)),
        };
        let ServerLogin { server: place, password, .. } = self.link.venue.clone();
        let saved =
            |card| SavedRun { player: Some(player.clone()), ..SavedRun::of_card(card, &place, &name) };
        let runs = runs.iter().map(saved).collect();
        let linked = Some(Linked { player, link: hash(&self.link.code) });
        Some(Ok(SignedIn {
            identity: Identity { server: place, name, token: self.token.clone(), password, linked },
            runs,
        }))
    }
}
