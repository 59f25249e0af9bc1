//! Computer players: the `bot` and `simulate` commands, companions, and `examples/bot.py`.

mod bot_command;
mod companions;
mod python_example;
mod simulate_command;

use crate::rig::*;

const STAIRS_ROOM: &str = "map = '''\n############\n#1.........#\n#2........>#\n############\n'''";
