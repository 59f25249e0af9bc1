//! Limits that the server and its clients share. Each is a maximum unless it says otherwise.

use std::ops::RangeInclusive;

/// Heroes in one game.
pub const HEROES: usize = 8;
/// Spectators of one game.
pub const SPECTATORS: usize = 200;
/// Characters in a player's name.
pub const NAME_CHARS: usize = 32;
/// Characters in a game's name.
pub const GAME_CHARS: usize = 64;
/// Characters in one chat message.
pub const CHAT_CHARS: usize = 500;
/// Characters in a token, an invite code, a password or a seed.
pub const SECRET_CHARS: usize = 256;
/// The shortest token that a server accepts, in characters.
pub const TOKEN_MIN_CHARS: usize = 22;
/// Bytes in one message from a client.
pub const CLIENT_MESSAGE_BYTES: usize = 16 * 1024;
/// Bytes in one message from a server.
pub const SERVER_MESSAGE_BYTES: usize = 8 * 1024 * 1024;
/// Cells along either side of a floor.
pub const FLOOR_SIDE: i16 = 256;
/// Cells in the path of an `intend` message.
pub const PATH_CELLS: usize = 64;
/// How far a hero sees, in cells.
pub const SIGHT_RADIUS: i32 = 10;
/// The allowed range of patience (how long friends wait for a hero to act), in milliseconds.
pub const PATIENCE_MS: RangeInclusive<u64> = 1_000..=3_600_000;
/// The most devices on which one player can be signed in through personal links.
pub const LINKED_DEVICES: usize = 64;
/// The most runs listed in one reply to a request for games, scores or replays.
pub const LISTED_RUNS: usize = 100;
/// Bytes in a replay file.
pub const REPLAY_BYTES: usize = 64 * 1024 * 1024;
/// The most quick slots that a server keeps for a hero.
pub const QUICK_SLOTS: usize = 12;
/// The most lines of chat that a `welcome` repeats.
pub const RECENT_CHAT: usize = 30;
