use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use engine::Content;
use protocol::{Ranking, RunCard, Status, View, text};

use super::{RunFile, RunFileError, find};
use crate::save::journaled_run::Run;
use crate::save::run_summary::numbered_name;
use crate::save::{recovery, run_summary};
use crate::secret::{self, SecretHash};
use crate::store::{
    Access, Change, Checkpoint, Commit, Credential, RunId, RunLease, RunSelector, Store, StoreError,
    StoredSummary, envelope, history,
};

const RUN_ID_CHARS: usize = 32;
const DELETE_CHUNK: &str = "DELETE FROM replays WHERE number = (
    SELECT number FROM replays JOIN runs ON run = key WHERE id = $1
    ORDER BY number LIMIT 1 OFFSET CAST(CAST($2 AS TEXT) AS BIGINT))";

pub enum NewHost<'a> {
    /// The player of the hero with this name, who hosts from the title screen and vouches for the others.
    Player(&'a str),
    /// A dedicated server. No one is there to vouch, so each player who is new to it gets a personal code.
    /// The function is called with the hero's name and the code.
    Server(&'a mut dyn FnMut(&str, &str)),
}

pub struct Imported {
    pub card: RunCard,
    pub outcome: ImportOutcome,
    /// The new host's hero's name, as the run spells it.
    pub host: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportOutcome {
    Added,
    /// The store had an earlier state of the run, which the file continues.
    Updated,
    /// The store has the file's state of the run, or a later one.
    AlreadyHere,
    /// The run has gone another way here, so both are kept.
    AddedAsCopy,
}

impl fmt::Display for ImportOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Added => "Imported the run.",
            Self::Updated => "Brought your copy of the run up to date.",
            Self::AlreadyHere => "Kept your copy of the run, which is no older than the file's.",
            Self::AddedAsCopy => {
                "Kept your copy of the run, which has gone another way, and imported this one beside it."
            }
        })
    }
}

/// Never discards anything that the store holds.
pub fn import(
    store: &mut dyn Store,
    content: &Arc<Content>,
    bytes: &[u8],
    new_host: NewHost<'_>,
) -> Result<Imported, RunFileError> {
    let file = RunFile::decode(bytes)?;
    let (mut run, view) = open(&file, content)?;
    let players: Vec<_> =
        view.heroes().filter_map(|it| Some((it, *run.roster.players.get(&it.id)?))).collect();
    let mut host = None;
    if let NewHost::Player(name) = new_host {
        let Some((hero, _)) = players.iter().find(|(it, _)| it.name.to_lowercase() == name.to_lowercase())
        else {
            let players = players.iter().map(|(hero, _)| hero.name.to_string()).collect();
            return Err(RunFileError::NoSuchHero { name: name.into(), players });
        };
        (run.roster.owner, host) = (Some(hero.id), Some(hero.name.to_string()));
    }
    // This store's daily dungeon may be another one, and it cannot tell whether the run was a first try.
    if run.score.ranking == Ranking::Daily {
        run.score.ranking = Ranking::Unranked;
    }

    store.set_content(recovery::encode_content(content));
    // The codes come first: once any of the run is written, a second try would find its players known.
    if let NewHost::Server(on_code) = new_host {
        players
            .iter()
            .try_for_each(|(hero, player)| issue_code(store, &hero.name, player.to_hex(), on_code))?;
    }
    let (card, outcome) = write_run(store, &file, &run, &view)?;
    for player in players.iter().map(|(_, player)| player.to_hex()) {
        let mut rows = file.header.records.get(&player).into_iter().flatten();
        rows.try_for_each(|row| history::insert(store, &player, row))?;
    }
    Ok(Imported { card, outcome, host })
}

/// A player whom this store already knows gets no code. Otherwise an edited file could name any player here,
/// and the code would give their heroes away.
fn issue_code(
    store: &mut dyn Store,
    name: &str,
    player: String,
    on_code: &mut dyn FnMut(&str, &str),
) -> Result<(), StoreError> {
    if !history::mentions_player(store, &player)? {
        let salt = secret::random();
        let code = secret::personal_code(&salt, &secret::random());
        let hash = SecretHash::of(&code).to_hex();
        store.add_credential(&Credential { hash, player, name: name.into(), salt: Some(salt) })?;
        on_code(name, &code);
    }
    Ok(())
}

/// The file is someone else's, so a state that makes the engine panic counts as damage.
fn open(file: &RunFile, content: &Arc<Content>) -> Result<(Run, View), RunFileError> {
    let load = || Run::from_snapshot(content, &file.snapshot).map(|run| (run.game.view(), run));
    let (view, run) = catch_unwind(AssertUnwindSafe(load)).map_err(|_| RunFileError::Damaged)??;
    let has_id =
        file.header.run.len() == RUN_ID_CHARS && file.header.run.bytes().all(|it| it.is_ascii_hexdigit());
    if !has_id || text::game_name(&file.header.game) != Ok(&file.header.game) || file.replay.is_empty() {
        return Err(RunFileError::Damaged);
    }
    if view.status == Status::Playing { Ok((run, view)) } else { Err(RunFileError::NotPlaying) }
}

fn write_run(
    store: &mut dyn Store,
    file: &RunFile,
    run: &Run,
    view: &View,
) -> Result<(RunCard, ImportOutcome), RunFileError> {
    let (mut id, mut added) = (RunId::from(file.header.run.clone()), ImportOutcome::Added);
    while history::mentions_run(store, &id)? || store.peek(&RunSelector::ById(id.clone()))?.is_some() {
        if let Some(merged) = merge(store, &id, file, run, view)? {
            return Ok(merged);
        }
        // The copy's id is derived, so that importing the same file again finds the copy.
        let next = SecretHash::derived("copy of run", &id.0).to_hex();
        (id, added) = (RunId(next[..RUN_ID_CHARS].into()), ImportOutcome::AddedAsCopy);
    }
    let name = free_name(store, &file.header.game)?;
    let (summary, mut checkpoints) =
        (run_summary::build(&id, &name, run, view), checkpoints(run, &file.replay));
    let (card, lease) = (summary.summary.clone(), RunLease { run: id, epoch: 0 });
    let create = checkpoints.next().map(|first| Change::Create { name: name.into(), first });
    commit(store, &lease, create.into_iter().chain(checkpoints.map(Change::Checkpoint)), summary)?;
    store.release(&lease)?;
    Ok((card, added))
}

/// `None` if the stored run has gone another way, or has been pruned.
fn merge(
    store: &mut dyn Store,
    id: &RunId,
    file: &RunFile,
    run: &Run,
    view: &View,
) -> Result<Option<(RunCard, ImportOutcome)>, RunFileError> {
    let Some(stored) = find(store, Some(&id.0))? else { return Ok(None) };
    // Holding the lease keeps a server from playing the run while it is compared.
    let saved = store.acquire(&RunSelector::ById(id.clone()))?.ok_or(StoreError::Taken)?;
    let merged = store.replay(id).and_then(|replay| {
        if starts_with(&replay, &file.replay) {
            return Ok(Some((stored, ImportOutcome::AlreadyHere)));
        }
        if !saved.journal.is_empty() || !starts_with(&file.replay, &replay) {
            return Ok(None);
        }
        let same = replay.iter().zip(&file.replay).take_while(|(ours, theirs)| ours == theirs).count();
        let newer = &file.replay[same..];
        let summary = run_summary::build(id, &stored.game, run, view);
        let card = summary.summary.clone();
        commit(store, &saved.lease, checkpoints(run, newer).map(Change::Checkpoint), summary)?;
        // The part of a chunk is deleted only once the whole chunk is stored, so that a failure loses nothing.
        if same < replay.len() {
            store.run_sql(Access::Write, DELETE_CHUNK, &[Some(&id.0), Some(&same.to_string())])?;
        }
        Ok(Some((card, ImportOutcome::Updated)))
    });
    store.release(&saved.lease)?;
    Ok(merged?)
}

/// Two states of a run are compared by their replays: a later state's replay starts with an earlier one's.
/// A run that was exported during play ends with only the first lines of a chunk.
fn starts_with(later: &[Vec<u8>], earlier: &[Vec<u8>]) -> bool {
    let Some((last, whole)) = earlier.split_last() else { return true };
    let lines = |chunk| envelope::decode_compressed(chunk).ok();
    let next = later.strip_prefix(whole).and_then(<[_]>::first);
    next.and_then(|next| lines(next).zip(lines(last))).is_some_and(|(next, last)| next.starts_with(&last))
}

/// One checkpoint for each chunk. All hold the latest snapshot, so an import that is cut short leaves a run
/// that can be played.
fn checkpoints(run: &Run, chunks: &[Vec<u8>]) -> impl Iterator<Item = Checkpoint> {
    let snapshot = run.snapshot();
    chunks.iter().map(move |chunk| Checkpoint {
        snapshot: snapshot.clone(),
        replay_chunk: chunk.clone(),
        status: Status::Playing,
    })
}

fn commit(
    store: &mut dyn Store,
    lease: &RunLease,
    changes: impl Iterator<Item = Change>,
    summary: StoredSummary,
) -> Result<(), StoreError> {
    let mut card = Some(Box::new(summary));
    changes
        .map(|change| Commit { lease: lease.clone(), change, card: card.take() })
        .try_for_each(|commit| store.commit(&[commit]).into_iter().collect())
}

fn free_name(store: &mut dyn Store, game: &str) -> Result<String, StoreError> {
    let mut name = game.to_owned();
    for number in 2.. {
        if store.peek(&RunSelector::ByName(name.as_str().into()))?.is_none() {
            break;
        }
        name = numbered_name(game, number);
    }
    Ok(name)
}
