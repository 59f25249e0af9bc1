//! Validates a client's `hello`, and turns it into a `JoinRequest`.

use std::sync::Arc;
use std::time::SystemTime;

use protocol::{Day, ErrorCode, Failure, Hello, VERSION, limits, text};

use super::access::{AccessPolicy, PeerKind, banned, check_token_length};
use super::personal_link::linked_player;
use crate::errors::{Result, bad_message, not_allowed};
use crate::game::{ConnectionId, JoinRequest};
use crate::save::roster::Roster;
use crate::save::run::Run;
use crate::secret::{self, Fingerprint};
use crate::store::{RunId, RunSelector, StoreWorker};

pub(super) async fn validate(
    access: &AccessPolicy,
    store: &StoreWorker,
    conn: ConnectionId,
    peer: PeerKind,
    mut hello: Box<Hello>,
) -> Result<Box<JoinRequest>> {
    let (source, password) = (peer.source(), hello.password.take());
    access.limiter.check_guesses(source)?;
    check_version_and_trim_names(&mut hello)?;
    let token = hello.token.take().unwrap_or_else(secret::random);
    check_token_length(&token)?;
    if !peer.is_internal() {
        access.check_password(source, password.as_deref())?;
    }
    check_options(&hello).map_err(|why| bad_message(why))?;
    hello.invite.take_if(|invite| invite.is_empty());

    let (new_run, seed) = (RunId(secret::random().into()), hello.seed.clone().unwrap_or_else(secret::random));
    let mut request =
        Box::new(JoinRequest::new(conn, *hello, token, new_run, seed, Day::of(SystemTime::now())));
    if let PeerKind::Companion(hero) = peer {
        request.companion_for = Some(hero);
        return Ok(request);
    }
    let token = Fingerprint::of(&request.token);
    let lookup = store.call_for_client(move |store| {
        let is_banned = source.address().map_or(Ok(false), |address| store.is_banned(address))?;
        Ok((is_banned, linked_player(store, token)?))
    });
    let (false, player) = lookup.await? else { return Err(banned()) };
    (request.source, request.linked_player) = (source, player);
    request.is_server_owner = access.is_server_owner(source);
    if let Some(run) = &request.hello.again {
        request.previous_roster = Some(Arc::new(load_roster(store, RunId(run.as_str().into())).await?));
    }
    if !access.may_create_games(source) {
        request.hello.create = Some(false);
    }
    if request.hello.daily {
        if !access.has_daily {
            return Err(Failure::new(
                ErrorCode::NoGame,
                "This server plays a scenario, and has no daily run.",
            ));
        }
        access.limiter.charge_query(source)?;
        request.seed = Fingerprint::derived(&request.today.to_string(), &store.secret().await?).to_hex();
    }
    Ok(request)
}

fn check_version_and_trim_names(hello: &mut Hello) -> Result<()> {
    if hello.protocol != VERSION {
        let why =
            format!("This server speaks protocol {VERSION}, not {}. Update the older side.", hello.protocol);
        return Err(Failure::new(ErrorCode::BadProtocol, why));
    }
    let bad_name = |whose, problem| Failure::new(ErrorCode::BadName, format!("The {whose} name {problem}."));
    hello.name = text::player_name(&hello.name).map_err(|problem| bad_name("player's", problem))?.to_owned();
    hello.game = text::game_name(&hello.game).map_err(|problem| bad_name("game's", problem))?.to_owned();
    Ok(())
}

fn check_options(hello: &Hello) -> Result<(), String> {
    if hello.daily && (hello.seed.is_some() || hello.start_depth.is_some()) {
        return Err(
            "The daily run is the same for everyone, so it takes no seed and no starting floor.".into()
        );
    }
    if u8::from(hello.new) + u8::from(hello.again.is_some()) + u8::from(hello.run.is_some()) > 1 {
        return Err("A hello takes only one of `new`, `again` and `run`.".into());
    }
    for (what, text) in [("A seed", &hello.seed), ("An invite code", &hello.invite)] {
        if text.as_ref().is_some_and(|text| text.chars().count() > limits::SECRET_CHARS) {
            return Err(format!("{what} has {} characters at most.", limits::SECRET_CHARS));
        }
    }
    Ok(())
}

async fn load_roster(store: &StoreWorker, run: RunId) -> Result<Roster> {
    let found = store.call_for_client(move |store| store.peek(&RunSelector::ById(run))).await?;
    let roster = found.and_then(|found| Run::read_roster(&found.snapshot).ok());
    let why = "The last run is no longer on this server, so make a new game.";
    roster.ok_or_else(|| not_allowed(why))
}
