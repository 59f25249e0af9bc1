//! A game's connected players and spectators. They stay connected while the game reloads after a failure.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use protocol::{Chat, Claim, ClientMessage, ErrorCode, Failure, Id, Intentions, ServerMessage, Table, View};

use super::outbox::{ConnectionId, OnCommitFailure, Outbox, Outgoing};
use super::recent_chat::RecentChat;
use super::spectator_message_filter::Spectator;
use super::{JoinRequest, ParseResult, Player};
use crate::client_errors::unavailable;
use crate::game::GameSettings;
use crate::save::replay_recorder::Frame;
use crate::store::RecordCopy;

pub(super) struct Connections {
    pub settings: Arc<GameSettings>,
    pub outbox: Outbox,
    pub joining: BTreeMap<ConnectionId, JoinRequest>,
    /// Pending requests to take over a hero, each with its expiry time. Each needs a player to vouch for it.
    pub claims: BTreeMap<Id, (JoinRequest, Instant)>,
    /// Requests to join without the invite code, each with its expiry time.
    pub applicants: BTreeMap<ConnectionId, (JoinRequest, Instant)>,
    /// One for each claim that has been granted, until the store is asked to make it.
    pub record_copies: VecDeque<RecordCopy>,
    pub players: BTreeMap<ConnectionId, Player>,
    pub spectators: BTreeMap<ConnectionId, Spectator>,
    /// The party status message that was last broadcast, and when. `None` forces a new broadcast.
    pub last_table: Option<(Table, Instant)>,
    /// The intentions that were last broadcast.
    pub intentions: Intentions,
    pub recent_chat: RecentChat,
}

impl Connections {
    pub(super) fn new(settings: Arc<GameSettings>) -> Self {
        let (outbox, joining, claims, applicants, record_copies) = Default::default();
        let (players, spectators, last_table, intentions, recent_chat) = Default::default();
        Self {
            settings,
            outbox,
            joining,
            claims,
            applicants,
            record_copies,
            players,
            spectators,
            last_table,
            intentions,
            recent_chat,
        }
    }

    /// Companions do not count, so that bots alone cannot keep a game in memory.
    pub(super) fn is_empty(&self) -> bool {
        self.joining.is_empty()
            && self.claims.is_empty()
            && self.applicants.is_empty()
            && self.spectators.is_empty()
            && !self.has_humans()
    }

    pub(super) fn has_humans(&self) -> bool {
        self.players.values().any(|player| !player.is_companion)
    }

    pub(super) fn human_of(&self, hero: Id) -> Option<ConnectionId> {
        self.find_player(|player| player.hero == hero && !player.is_companion)
    }

    pub(super) fn companion_of(&self, hero: Id) -> Option<ConnectionId> {
        self.find_player(|player| player.hero == hero && player.is_companion)
    }

    pub(super) fn find_player(&self, matches: impl Fn(&Player) -> bool) -> Option<ConnectionId> {
        self.players.values().find(|player| matches(player)).map(|player| player.conn)
    }

    pub(super) fn players_holding_acts(&self) -> impl Iterator<Item = &Player> {
        self.players.values().filter(|player| player.held.is_some())
    }

    pub(super) fn validate(
        &mut self,
        conn: ConnectionId,
        message: ParseResult,
        now: Instant,
    ) -> Option<ClientMessage> {
        match self.players.get_mut(&conn) {
            Some(player) => player.validate(message, &mut self.outbox, now),
            None => self.spectators.get_mut(&conn)?.validate(message, &mut self.outbox, now),
        }
    }

    /// Answers a message that arrives while the game is reloading. `Sync` needs no answer, because every
    /// client gets a snapshot after the reload.
    pub(super) fn answer_unavailable(&mut self, conn: ConnectionId, message: &ClientMessage, cause: &str) {
        match message {
            ClientMessage::Act(act) => self.outbox.refuse_unsaved(conn, act.seq, cause),
            ClientMessage::Sync
            | ClientMessage::Alive
            | ClientMessage::Cancel
            | ClientMessage::Intend(_)
            | ClientMessage::QuickSlots { .. } => {}
            _ => self
                .outbox
                .send_error(conn, unavailable(format!("The server cannot save just now: {cause}."))),
        }
    }

    pub(super) fn broadcast(&mut self, message: ServerMessage) {
        self.push_to_all(&message.encode().into(), OnCommitFailure::Send);
    }

    pub(super) fn broadcast_chat(&mut self, chat: Chat, view: &View) {
        self.recent_chat.add(chat.clone(), view);
        self.broadcast(ServerMessage::Chat(chat));
    }

    pub(super) fn broadcast_state(&mut self, frame: &Frame) {
        self.push_to_all(frame, OnCommitFailure::Discard);
    }

    fn push_to_all(&mut self, frame: &Frame, on_failure: OnCommitFailure) {
        for &conn in self.players.keys().chain(self.spectators.keys()) {
            self.outbox.push(conn, Outgoing::Frame(frame.clone()), on_failure);
        }
    }

    pub(super) fn remove(&mut self, conn: ConnectionId) {
        self.joining.remove(&conn);
        self.players.remove(&conn);
        self.spectators.remove(&conn);
        self.take_applicant(conn);
        if let Some((&hero, _)) = self.claims.iter().find(|(_, (request, _))| request.conn == conn) {
            self.take_claim(hero);
        }
    }

    pub(super) fn take_applicant(&mut self, conn: ConnectionId) -> Option<JoinRequest> {
        let (request, _) = self.applicants.remove(&conn)?;
        self.broadcast(request.applicant_message(false));
        Some(request)
    }

    pub(super) fn take_claim(&mut self, hero: Id) -> Option<JoinRequest> {
        let (request, _) = self.claims.remove(&hero)?;
        self.broadcast(ServerMessage::Claim(Claim::new(hero, false)));
        Some(request)
    }

    pub(super) fn close(&mut self, conn: ConnectionId, error: Failure) {
        self.remove(conn);
        let on_failure = match error.code {
            // Send this error even if the commit fails, or the client would reconnect and retake the hero.
            ErrorCode::Displaced => OnCommitFailure::Send,
            _ => OnCommitFailure::CloseUnavailable,
        };
        self.outbox.push(conn, Outgoing::Close(Box::new(error)), on_failure);
    }

    pub(super) fn close_all(&mut self, error: &Failure) {
        self.reject_joining(error);
        while let Some(&conn) = self.players.keys().chain(self.spectators.keys()).next() {
            self.close(conn, error.clone());
        }
    }

    pub(super) fn reject_joining(&mut self, error: &Failure) {
        let waiting = self.claims.values().chain(self.applicants.values()).map(|(request, _)| request.conn);
        for conn in self.joining.keys().copied().chain(waiting).collect::<Vec<_>>() {
            self.close(conn, error.clone());
        }
    }

    pub(super) fn redirect_joining(&mut self) {
        while let Some((conn, _)) = self.joining.pop_first() {
            self.outbox.push(conn, Outgoing::Redirect, OnCommitFailure::Send);
        }
    }

    pub(super) fn discard_uncommitted(&mut self, certainly_lost: bool, cause: &str, error: &Failure) {
        self.outbox.handle_commit_failure(cause, error);
        self.reject_joining(error);
        let spectators = self.spectators.iter().map(|(&conn, spectator)| (conn, spectator.welcome_position));
        let players = self.players.values().map(|player| (player.conn, player.welcome_position));
        for (conn, welcome_position) in spectators.chain(players).collect::<Vec<_>>() {
            if !self.outbox.is_committed(welcome_position) {
                self.close(conn, error.clone());
            } else if let Some(player) = self.players.get_mut(&conn) {
                player.refuse_unsaved_acts(certainly_lost, cause, &mut self.outbox);
            }
        }
    }

    pub(super) fn resync(&mut self, view: &View, snapshot: &Frame) {
        for player in self.players.values_mut() {
            player.refuse_lost_acts(view.hero(player.hero).map_or(0, |hero| hero.last_seq), &mut self.outbox);
        }
        self.broadcast_state(snapshot);
        self.last_table = None;
    }
}
