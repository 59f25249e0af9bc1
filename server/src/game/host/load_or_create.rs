use std::time::Instant;

use engine::{Game, Setup};
use protocol::{ErrorCode, Failure, Hello, Ranking};

use super::join::run_not_found;
use super::journal_writer::JournalWriter;
use super::{Connections, LiveRun};
use crate::client_errors::Result;
use crate::game::GameSettings;
use crate::save::journaled_run::Run;
use crate::save::recovery::{Recovered, Recovery};
use crate::save::replay_recorder::ReplayRecorder;
use crate::save::run_length;
use crate::save::score::ScoreState;
use crate::store::{JournalContent, RESTORE_ADVICE, RunLease, SavedRun};

pub(super) fn resume(name: &str, conns: &Connections, saved: &SavedRun, now: Instant) -> Result<LiveRun> {
    let recovered = Recovery::new(conns.settings.content.clone()).resume(saved);
    let Recovered { run, recorder, diverged } = recovered.map_err(|error| match error.is_corruption() {
        true => bad_save(name, format!("{error}; {RESTORE_ADVICE}")),
        false => bad_save(name, error.to_string()),
    })?;
    if diverged > 0 && !conns.joining.values().any(|request| request.accepts_rewind(&run.roster)) {
        let actions = if diverged == 1 { "action" } else { "actions" };
        let message = format!(
            "The game {name:?} stopped suddenly, and the rules or the content have changed since. \
             Open it once with the old version, or accept going back {diverged} {actions}."
        );
        return Err(Failure::new(ErrorCode::NeedsRewind, message));
    }
    let mut journal = JournalWriter::resumed(saved.lease.clone(), saved.journal.len(), now);
    // Replace the journal with a snapshot if recovery dropped entries, or the game content has changed.
    journal.checkpoint_requested = diverged > 0 || saved.content != JournalContent::Current;
    Ok(LiveRun::new(run, recorder, journal))
}

pub(super) fn create(name: &str, conns: &mut Connections, now: Instant) -> Result<LiveRun> {
    let settings = &*conns.settings.clone();
    let (max_depth, lengths) = (settings.content.max_depth(), run_length::ids(&settings.content));
    while let Some((&conn, request)) = conns.joining.first_key_value() {
        let hello = &request.hello;
        let why = if hello.run.is_some() {
            run_not_found().message
        } else if !request.may_create() {
            format!("There is no game named {name:?} on this server. Its run may have ended.")
        } else if hello.start_depth.is_some_and(|depth| !(1..=max_depth).contains(&depth)) {
            format!("A run can start on floors 1 to {max_depth}.")
        } else {
            let checked = run_length::check(hello.length.as_deref(), &lengths)
                .and_then(|()| request.hardness(&settings.content));
            let difficulty = match checked {
                Ok(difficulty) => difficulty,
                Err(failure) => {
                    conns.close(conn, failure);
                    continue;
                }
            };
            let setup = Setup {
                seed: request.seed.clone(),
                scenario: settings.scenario.clone(),
                difficulty,
                hearth: hello.hearth,
                start_depth: hello.start_depth,
                length: hello.length.as_deref().map(Into::into),
                ..Setup::default()
            };
            let score =
                ScoreState { ranking: ranking(hello, settings), began: request.today, ..Default::default() };
            let run = Run::new(Game::new(settings.content.clone(), &setup), request.new_invite(), score);
            let (recorder, lease) =
                (ReplayRecorder::new(&run), RunLease { run: request.new_run.clone(), epoch: 0 });
            return Ok(LiveRun::new(run, recorder, JournalWriter::for_new_run(lease, now)));
        };
        conns.close(conn, Failure::new(ErrorCode::NoGame, why));
    }
    Err(run_not_found())
}

fn ranking(hello: &Hello, settings: &GameSettings) -> Ranking {
    if settings.scenario.is_some() || hello.seed.is_some() || hello.start_depth > Some(1) {
        Ranking::Unranked
    } else if hello.daily {
        Ranking::Daily
    } else {
        Ranking::Ranked
    }
}

pub(super) fn bad_save(name: &str, cause: String) -> Failure {
    tracing::error!(game = ?name, ?cause, "a saved game is set aside");
    Failure::new(ErrorCode::BadSave, format!("The saved game {name:?} is set aside untouched: {cause}."))
}
