//! Finds the name of the game that a visitor is to enter or make.
//!
//! Another visitor may take a free name at the same moment. The game's host then sends the later one back here.

use protocol::{ErrorCode, Failure, limits};

use crate::game::host::JoinRequest;
use crate::save::run::Run;
use crate::secret::Fingerprint;
use crate::server::Shared;
use crate::store::{RunSelector, Store, StoreError};

/// How many names with a long number are tried.
const LONG_NUMBERS: usize = 8;

enum Name {
    Free,
    /// The visitor's own new game has it, or the one that their party has gone on to.
    Meant,
    Taken,
}

pub(crate) async fn game_for(server: &Shared, visitor: &JoinRequest) -> Result<String, Failure> {
    if !visitor.hello.new && visitor.last_run.is_none() {
        return Ok(visitor.hello.game.clone());
    }
    let visitor = visitor.clone();
    let name = server.look_up(move |store| choose(store, &visitor)).await?;
    name.ok_or_else(|| Failure::new(ErrorCode::BadName, "Too many games have that name. Choose another."))
}

fn choose(store: &mut dyn Store, visitor: &JoinRequest) -> Result<Option<String>, StoreError> {
    let mut first_free = None;
    for name in candidates(visitor) {
        match look_at(store, &name, visitor)? {
            Name::Meant => return Ok(Some(name)),
            Name::Free if visitor.hello.new => return Ok(Some(name)),
            // A friend may have gone on to a later name, while this one was still taken.
            Name::Free => _ = first_free.get_or_insert(name),
            Name::Taken => {}
        }
    }
    Ok(first_free)
}

/// All who go on from one run get the same list, so that they meet again.
fn candidates(JoinRequest { hello, run, .. }: &JoinRequest) -> impl Iterator<Item = String> {
    let seed = Fingerprint::of(hello.again.as_deref().unwrap_or(&run.0)).to_bytes();
    let long = (0..LONG_NUMBERS).map(move |nth| u16::from_be_bytes([seed[2 * nth], seed[2 * nth + 1]]));
    let numbered = (2..10).filter(|_| hello.new).chain(long).map(|number| {
        let suffix = format!(" {number}");
        let stem: String = hello.game.chars().take(limits::GAME_CHARS - suffix.len()).collect();
        stem + &suffix
    });
    [hello.game.clone()].into_iter().chain(numbered)
}

fn look_at(store: &mut dyn Store, name: &str, visitor: &JoinRequest) -> Result<Name, StoreError> {
    match store.peek(&RunSelector::ByName(name.into())) {
        Ok(None) => Ok(Name::Free),
        Ok(Some(game)) if Run::read_roster(&game.snapshot).is_ok_and(|it| visitor.means(&game.run, &it)) => {
            Ok(Name::Meant)
        }
        Ok(Some(_)) | Err(StoreError::Damaged(_)) => Ok(Name::Taken),
        Err(error) => Err(error),
    }
}
