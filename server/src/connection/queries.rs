//! Answers those who are in no game, over a socket or HTTP: the lobby, the scoreboards and replays.

use std::time::SystemTime;

use protocol::{Day, ErrorCode, Failure, Identity, Listing, Question, Ranking, RunCard, Status, limits};

use crate::limits::address::Source;
use crate::save::replay;
use crate::server::Shared;
use crate::store::{Audience, RunId, RunQuery};

pub(crate) enum Answer {
    Listing(Listing),
    ReplayFile(Vec<u8>),
    Identity(Identity),
}

pub(crate) fn today() -> Day {
    Day::of(SystemTime::now())
}

impl Shared {
    /// The caller is to pass a failure on to [`Gate::note_refusal`](crate::limits::address::Gate::note_refusal).
    pub(crate) async fn answer(
        &self,
        source: Source,
        question: Question,
        password: Option<&str>,
    ) -> Result<Answer, Failure> {
        self.check_password(source, password)?;
        self.gate.ask(source)?;
        let at_home = self.only_local_games && source == Source::Local;
        let (audience, today) = (if at_home { Audience::Local } else { Audience::Public }, today());
        let shelf = match &question {
            Question::Games => RunQuery::Open,
            Question::Scores => RunQuery::Best,
            Question::Daily { day } => RunQuery::Daily(day.unwrap_or(today)),
            Question::Replays => RunQuery::WithReplay,
            Question::SignIn(request) => return self.sign_in(request.clone()).await.map(Answer::Identity),
            Question::Replay { run } => return self.replay(source, run.clone(), audience, today).await,
            _ => return Err(Failure::new(ErrorCode::BadMessage, "This server cannot answer that.")),
        };
        let mut listing = Listing::default();
        listing.runs = self.look_up(move |store| store.cards(&shelf, audience)).await?;
        match question {
            Question::Games => {
                listing.runs.iter_mut().for_each(|run| run.active |= self.lobby.is_hosting(&run.game));
                listing.runs.sort_by_key(|run| !run.active);
            }
            Question::Replays => listing.runs.retain(|run| withheld(run, audience, today).is_none()),
            _ => {}
        }
        (listing.today, listing.may_create) = (today, at_home || !self.only_local_games);
        listing.has_daily = self.has_daily;
        Ok(Answer::Listing(listing))
    }

    pub(crate) async fn daily_seed(&self, source: Source, day: Day) -> Result<String, Failure> {
        if !self.has_daily {
            return Err(Failure::new(
                ErrorCode::NoGame,
                "This server plays a scenario, and has no daily run.",
            ));
        }
        self.gate.ask(source)?;
        Ok(self.derive_secret(&day.to_string()).await?.to_hex())
    }

    async fn replay(
        &self,
        source: Source,
        run: String,
        audience: Audience,
        today: Day,
    ) -> Result<Answer, Failure> {
        let (id, shelf) = (RunId(run.as_str().into()), RunQuery::IdPrefix(run.clone()));
        let cards = self.look_up(move |store| store.cards(&shelf, audience)).await?;
        let card = cards.into_iter().find(|card| card.run == run);
        let card =
            card.ok_or_else(|| Failure::new(ErrorCode::NoGame, "No replay of that run is kept here."))?;
        if let Some(why) = withheld(&card, audience, today) {
            return Err(Failure::new(ErrorCode::NotAllowed, why));
        }
        self.gate.fetch_replay(source)?;
        let chunks = self.replay_chunks(id).await?;
        let file = replay::replay_file(card, &chunks);
        file.map(Answer::ReplayFile).map_err(|error| {
            Failure::new(
                ErrorCode::BadSave,
                format!("On the server, {error}; {}.", crate::store::RESTORE_ADVICE),
            )
        })
    }

    /// A part at a time, so that other games' commits go in between.
    async fn replay_chunks(&self, run: RunId) -> Result<Vec<Vec<u8>>, Failure> {
        let mut chunks = Vec::new();
        while chunks.iter().map(Vec::len).sum::<usize>() <= limits::REPLAY_BYTES {
            let (run, skip) = (run.clone(), chunks.len());
            match self.look_up(move |store| store.replay_page(&run, skip)).await? {
                part if part.is_empty() => return Ok(chunks),
                part => chunks.extend(part),
            }
        }
        let why =
            format!("That replay is larger than {} MiB, and cannot be sent.", limits::REPLAY_BYTES >> 20);
        Err(Failure::new(ErrorCode::NotAllowed, why))
    }
}

/// Why a run cannot be watched yet, if it cannot.
fn withheld(run: &RunCard, audience: Audience, today: Day) -> Option<&'static str> {
    match audience {
        Audience::Local => None,
        _ if run.status == Status::Playing => Some("That run goes on. It can be watched once it is over."),
        _ if run.ranking == Ranking::Daily && run.day >= today => {
            Some("That would give today's dungeon away. It can be watched after midnight, UTC.")
        }
        Audience::Public => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_daily_run_can_be_watched_from_the_next_day_or_by_the_servers_owner() {
        let mut run = RunCard::default();
        (run.status, run.ranking, run.day) = (Status::Defeat, Ranking::Daily, today());
        assert!(withheld(&run, Audience::Public, run.day).is_some());
        assert_eq!(withheld(&run, Audience::Public, run.day.next()), None);
        assert_eq!(withheld(&run, Audience::Local, run.day), None);
    }
}
