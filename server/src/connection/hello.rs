//! What a `hello` must pass before any game hears of it.

use std::sync::Arc;

use protocol::{ErrorCode, Failure, Hello, Id, VERSION, limits, text};

use super::{personal_link, queries};
use crate::admin;
use crate::game::host::JoinRequest;
use crate::limits::address::Source;
use crate::save::roster::Roster;
use crate::save::run::Run;
use crate::secret::{self, Fingerprint};
use crate::server::Shared;
use crate::store::{RunId, RunSelector};

/// Who is at the other end of a wire.
#[derive(Clone, Copy)]
pub(crate) enum Caller {
    Direct(Source),
    /// A client that a gateway runs. The guest's own connection is counted already.
    Guest(Source),
    /// Another node has let them in, and counts their connection.
    Relayed(Source),
    /// The server has summoned it for this hero, so it needs neither the password nor a token.
    Companion(Id),
}

impl Caller {
    pub(crate) fn source(self) -> Source {
        match self {
            Self::Direct(source) | Self::Guest(source) | Self::Relayed(source) => source,
            Self::Companion(_) => Source::Local,
        }
    }

    pub(crate) fn comes_from_within(self) -> bool {
        matches!(self, Self::Relayed(_) | Self::Companion(_))
    }
}

impl Shared {
    pub(crate) async fn admit(&self, hello: Hello, caller: Caller) -> Result<JoinRequest, Failure> {
        let source = caller.source();
        self.gate.may_guess(source)?;
        let mut visitor = examine(hello, self.password.filter(|_| !caller.comes_from_within()))?;
        if let Caller::Companion(hero) = caller {
            visitor.companion_for = Some(hero);
            return Ok(visitor);
        }
        let token = Fingerprint::of(&visitor.token);
        let (is_banned, linked_player) = self
            .look_up(move |store| {
                let is_banned = source.address().map_or(Ok(false), |address| store.is_banned(address))?;
                Ok((is_banned, personal_link::player_behind(store, token)?))
            })
            .await?;
        if is_banned {
            return Err(admin::banned());
        }
        visitor.linked_player = linked_player;
        if let Some(run) = &visitor.hello.again {
            visitor.last_run = Some(Arc::new(self.roster_of(RunId(run.as_str().into())).await?));
        }
        visitor.owns_the_store = self.only_local_games && source == Source::Local;
        if self.only_local_games && source != Source::Local {
            visitor.hello.create = Some(false);
        }
        if visitor.hello.daily {
            visitor.seed = self.daily_seed(source, visitor.today).await?;
        }
        Ok(visitor)
    }

    async fn roster_of(&self, run: RunId) -> Result<Roster, Failure> {
        let found = self.look_up(move |store| store.peek(&RunSelector::ById(run))).await?;
        let roster = found.and_then(|found| Run::read_roster(&found.snapshot).ok());
        let why = "The last run is no longer on this server, so make a new game.";
        roster.ok_or_else(|| Failure::new(ErrorCode::NotAllowed, why))
    }

    pub(crate) fn check_password(&self, source: Source, given: Option<&str>) -> Result<(), Failure> {
        self.gate.may_guess(source)?;
        check_password(self.password, given)
    }
}

fn examine(mut hello: Hello, password: Option<Fingerprint>) -> Result<JoinRequest, Failure> {
    if hello.protocol != VERSION {
        let why =
            format!("This server speaks protocol {VERSION}, not {}. Update the older side.", hello.protocol);
        return Err(Failure::new(ErrorCode::BadProtocol, why));
    }
    let bad_name = |whose, problem| Failure::new(ErrorCode::BadName, format!("The {whose} name {problem}."));
    hello.name = text::player_name(&hello.name).map_err(|problem| bad_name("player's", problem))?.to_owned();
    hello.game = text::game_name(&hello.game).map_err(|problem| bad_name("game's", problem))?.to_owned();

    let token = hello.token.take().unwrap_or_else(secret::random);
    check_token(&token)?;
    check_password(password, hello.password.take().as_deref())?;
    if hello.daily && (hello.seed.is_some() || hello.start_depth.is_some()) {
        let why = "The daily run is the same for everyone, so it takes no seed and no starting floor.";
        return Err(Failure::new(ErrorCode::BadMessage, why));
    }
    if [hello.new, hello.again.is_some(), hello.run.is_some()].into_iter().filter(|&given| given).count() > 1
    {
        return Err(Failure::new(
            ErrorCode::BadMessage,
            "A hello takes only one of `new`, `again` and `run`.",
        ));
    }
    let seed = hello.seed.clone().unwrap_or_else(secret::random);
    for (what, text) in [("A seed", Some(&seed)), ("An invite code", hello.invite.as_ref())] {
        if text.is_some_and(|text| text.chars().count() > limits::SECRET_CHARS) {
            let why = format!("{what} has {} characters at most.", limits::SECRET_CHARS);
            return Err(Failure::new(ErrorCode::BadMessage, why));
        }
    }
    hello.invite.take_if(|invite| invite.is_empty());
    let run = RunId(secret::random().into());
    Ok(JoinRequest::new(hello, token, run, seed, queries::today()))
}

pub(crate) fn check_token(token: &str) -> Result<(), Failure> {
    if (limits::TOKEN_MIN_CHARS..=limits::SECRET_CHARS).contains(&token.chars().count()) {
        return Ok(());
    }
    let why = format!("A token has from {} to {} characters.", limits::TOKEN_MIN_CHARS, limits::SECRET_CHARS);
    Err(Failure::new(ErrorCode::BadToken, why))
}

pub(crate) fn check_password(right: Option<Fingerprint>, given: Option<&str>) -> Result<(), Failure> {
    let why = match (right, given) {
        (Some(_), None) => "This server needs a password.",
        (Some(right), Some(given)) if right != Fingerprint::of(given) => {
            "That is not this server's password."
        }
        _ => return Ok(()),
    };
    Err(Failure::new(ErrorCode::BadPassword, why))
}
