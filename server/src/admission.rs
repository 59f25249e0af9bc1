//! What a `hello` must pass before any game hears of it.

use protocol::{ErrorCode, Failure, Hello, VERSION, limits, text};

use crate::host::Visitor;
use crate::secret::{self, Fingerprint};
use crate::store::RunId;

pub(crate) fn admit(mut hello: Hello, password: Option<Fingerprint>) -> Result<Visitor, Failure> {
    if hello.protocol != VERSION {
        let why =
            format!("This server speaks protocol {VERSION}, not {}. Update the older side.", hello.protocol);
        return Err(Failure::new(ErrorCode::BadProtocol, why));
    }
    let bad_name = |whose, problem| Failure::new(ErrorCode::BadName, format!("The {whose} name {problem}."));
    hello.name = text::player_name(&hello.name).map_err(|problem| bad_name("player's", problem))?.to_owned();
    hello.game = text::game_name(&hello.game).map_err(|problem| bad_name("game's", problem))?.to_owned();

    let token = hello.token.take().unwrap_or_else(secret::random);
    if !(limits::TOKEN_MIN_CHARS..=limits::SECRET_CHARS).contains(&token.chars().count()) {
        let why =
            format!("A token has from {} to {} characters.", limits::TOKEN_MIN_CHARS, limits::SECRET_CHARS);
        return Err(Failure::new(ErrorCode::BadToken, why));
    }
    match (password, hello.password.take()) {
        (Some(_), None) => return Err(Failure::new(ErrorCode::BadPassword, "This server needs a password.")),
        (Some(right), Some(given)) if right != Fingerprint::of(&given) => {
            return Err(Failure::new(ErrorCode::BadPassword, "That is not this server's password."));
        }
        _ => {}
    }
    let seed = hello.seed.take().unwrap_or_else(secret::random);
    for (what, text) in [("A seed", Some(&seed)), ("An invite code", hello.invite.as_ref())] {
        if text.is_some_and(|text| text.chars().count() > limits::SECRET_CHARS) {
            let why = format!("{what} has {} characters at most.", limits::SECRET_CHARS);
            return Err(Failure::new(ErrorCode::BadMessage, why));
        }
    }
    hello.invite.take_if(|invite| invite.is_empty());
    Ok(Visitor { hello, token, run: RunId(secret::random().into()), seed, companion_for: None })
}
