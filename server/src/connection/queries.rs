//! Answers requests from outside a game, over a WebSocket or HTTP: the lobby, scores, replays, sign-in
//! and a player's record.

use std::sync::Arc;
use std::time::SystemTime;

use engine::Content;
use protocol::{
    Ask, Day, ErrorCode, Failure, Identity, Listing, PlayerRecord, Question, Ranking, RunCard, Status,
    limits, text,
};

use super::access_policy::{AccessPolicy, check_token_length};
use super::personal_link::{Device, linked_player, sign_in};
use crate::client_errors::{DAILY_SPOILER, Result, bad_message, needs_invite, not_allowed};
use crate::game::GameRegistry;
use crate::limits::Source;
use crate::save::journaled_run::Run;
use crate::save::replay_recorder::replay_file;
use crate::save::{player_record, run_length};
use crate::secret::SecretHash;
use crate::store::{Audience, RESTORE_ADVICE, RunId, RunQuery, RunSelector, Store, StoreWorker, history};

pub(crate) enum Answer {
    Listing(Listing),
    ReplayFile(Vec<u8>),
    Identity(Identity),
    Record(Box<PlayerRecord>),
}

#[derive(Clone)]
pub(crate) struct QueryService {
    pub access: AccessPolicy,
    pub store: StoreWorker,
    pub games: Arc<GameRegistry>,
    /// The ids of the lengths that a run can have.
    pub lengths: Arc<[String]>,
    pub content: Arc<Content>,
}

impl QueryService {
    /// The caller must report any error to `AddressLimiter::record_rejection`, to throttle password guesses.
    pub(crate) async fn answer(&self, source: Source, ask: Ask) -> Result<Answer> {
        let Ask { question, password, length, player_token: token, .. } = ask;
        self.access.check_password(source, password.as_deref())?;
        self.access.limiter.charge_query(source)?;
        run_length::check(length.as_deref(), &self.lengths)?;
        let length = run_length::unless_full(length.as_deref()).map(String::from);
        let audience = if self.access.is_server_owner(source) { Audience::Local } else { Audience::Public };
        let today = Day::of(SystemTime::now());
        let query = match question.clone() {
            Question::Games => RunQuery::Open,
            Question::Scores => RunQuery::Best(length),
            Question::Daily { day } => RunQuery::Daily(day.unwrap_or(today), length),
            Question::Replays => RunQuery::WithReplay,
            Question::Replay { run } => {
                let is_own = self.is_in_record(token, run.clone()).await?;
                return self
                    .replay(source, run, if is_own { Audience::Local } else { audience }, today)
                    .await;
            }
            Question::Record { skip } => {
                let player =
                    self.player_of(token.ok_or_else(|| bad_message("A record needs `player_token`."))?);
                return self.record(player.await?, None, skip).await.map(Answer::Record);
            }
            Question::Absent { game, invite } => {
                return self.absent_heroes(game, invite).await.map(Answer::Listing);
            }
            Question::SignIn(request) => {
                check_token_length(&request.token)?;
                let identity = self.store.call_for_client(move |store| sign_in(store, &request)).await?;
                return identity.map(Answer::Identity);
            }
            _ => return Err(bad_message("This server cannot answer that.")),
        };
        let mut listing = Listing::default();
        listing.runs = self.store.call_for_client(move |store| store.list_runs(&query, audience)).await?;
        match question {
            Question::Games => {
                listing.runs.iter_mut().for_each(|run| run.active |= self.games.contains(&run.game));
                listing.runs.sort_by_key(|run| !run.active);
            }
            Question::Replays => listing.runs.retain(|run| why_hidden(run, audience, today).is_none()),
            _ => {}
        }
        (listing.today, listing.has_daily) = (today, self.access.has_daily);
        listing.may_create = self.access.may_create_games(source);
        listing.lengths = self.lengths.to_vec();
        Ok(Answer::Listing(listing))
    }

    async fn absent_heroes(&self, game: String, invite: Option<String>) -> Result<Listing> {
        let game = text::game_name(&game).map_err(|why| bad_message(format!("The game's name {why}.")))?;
        let selector = RunSelector::ByName(game.into());
        let read = move |store: &mut dyn Store| {
            let Some(found) = store.peek(&selector)? else { return Ok(None) };
            let cards = store.list_runs(&RunQuery::IdPrefix(found.run.to_string()), Audience::Local)?;
            Ok(Run::read_roster(&found.snapshot).ok().zip(cards.into_iter().next()))
        };
        let Some((roster, mut card)) = self.store.call_for_client(read).await? else {
            return Err(Failure::new(ErrorCode::NoGame, "There is no such game."));
        };
        if roster.invite.is_some() && !invite.is_some_and(|code| roster.accepts_code(&code)) {
            return Err(needs_invite());
        }
        let connected =
            self.games.run_on_games(Some(game), |task| task.host.connected_names()).await.concat();
        card.heroes.retain(|hero| !hero.companion && !connected.contains(&hero.name));
        let mut listing = Listing::default();
        listing.runs.push(card);
        Ok(listing)
    }

    async fn player_of(&self, token: String) -> Result<SecretHash> {
        check_token_length(&token)?;
        let token = SecretHash::of(&token);
        Ok(self.store.call_for_client(move |store| linked_player(store, token)).await?.unwrap_or(token))
    }

    async fn is_in_record(&self, token: Option<String>, run: String) -> Result<bool> {
        let Some(token) = token.filter(|_| could_be_run_id(&run)) else { return Ok(false) };
        let player = self.player_of(token).await?.to_hex();
        self.store.call_for_client(move |store| history::has_finished(store, &player, &run)).await
    }

    pub(super) async fn record_in_game(
        &self,
        device: &Device,
        run: String,
        skip: u32,
    ) -> Result<Box<PlayerRecord>> {
        self.access.limiter.charge_query(device.source)?;
        self.record(device.player, Some(run), skip).await
    }

    /// `party_run` is the run whose party the player is in, if they ask from inside a game.
    async fn record(
        &self,
        player: SecretHash,
        party_run: Option<String>,
        skip: u32,
    ) -> Result<Box<PlayerRecord>> {
        let (content, party_run) = (self.content.clone(), party_run.filter(|run| could_be_run_id(run)));
        let read = move |store: &mut dyn Store| {
            // In a cluster, the node that ran the game may not have added it yet. A failure only delays that.
            if let Some(run) = &party_run {
                player_record::record_run(store, &content, &run.clone().into()).ok();
            }
            player_record::read(store, &content, &player.to_hex(), party_run.as_deref(), skip)
        };
        self.store.call_for_client(read).await.map(Box::new)
    }

    async fn replay(&self, source: Source, run: String, audience: Audience, today: Day) -> Result<Answer> {
        let query = RunQuery::IdPrefix(run.clone());
        let cards = self.store.call_for_client(move |store| store.list_runs(&query, audience)).await?;
        let Some(card) = cards.into_iter().find(|card| card.run == run) else {
            return Err(Failure::new(ErrorCode::NoGame, "No replay of that run is kept here."));
        };
        if let Some(why) = why_hidden(&card, audience, today) {
            return Err(not_allowed(why));
        }
        self.access.limiter.charge_replay(source)?;
        let file = replay_file(card, &self.replay_chunks(RunId(run.into())).await?);
        let bad_save =
            |error| Failure::new(ErrorCode::BadSave, format!("On the server, {error}; {RESTORE_ADVICE}."));
        file.map(Answer::ReplayFile).map_err(bad_save)
    }

    /// Reads one page in each store call, so that a long replay does not block the games' commits.
    async fn replay_chunks(&self, run: RunId) -> Result<Vec<Vec<u8>>> {
        let mut chunks = Vec::new();
        while chunks.iter().map(Vec::len).sum::<usize>() <= limits::REPLAY_BYTES {
            let (run, skip) = (run.clone(), chunks.len());
            match self.store.call_for_client(move |store| store.replay_page(&run, skip)).await? {
                page if page.is_empty() => return Ok(chunks),
                page => chunks.extend(page),
            }
        }
        let mib = limits::REPLAY_BYTES >> 20;
        Err(not_allowed(format!("That replay is larger than {mib} MiB, and cannot be sent.")))
    }
}

/// No run's id has a NUL, and PostgreSQL would fail a query that contains one.
fn could_be_run_id(text: &str) -> bool {
    !text.contains('\0')
}

fn why_hidden(run: &RunCard, audience: Audience, today: Day) -> Option<&'static str> {
    match audience {
        Audience::Local => None,
        _ if run.status == Status::Playing => Some("That run goes on. It can be watched once it is over."),
        _ if run.ranking == Ranking::Daily && run.day >= today => Some(DAILY_SPOILER),
        Audience::Public => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_daily_run_can_be_watched_from_the_next_day_or_by_the_servers_owner() {
        let mut run = RunCard::default();
        (run.status, run.ranking, run.day) = (Status::Defeat, Ranking::Daily, Day::of(SystemTime::now()));
        assert!(why_hidden(&run, Audience::Public, run.day).is_some());
        assert_eq!(why_hidden(&run, Audience::Public, run.day.next()), None);
        assert_eq!(why_hidden(&run, Audience::Local, run.day), None);
    }
}
