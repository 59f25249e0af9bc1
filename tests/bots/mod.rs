//! Computer players, in the real binary: on the network, as companions, and in `simulate`.

mod bot_command;
mod companions;
mod python_example;
mod simulate_command;

use crate::rig::*;

const STAIRS_ROOM: &str = "map = '''\n############\n#1.........#\n#2........>#\n############\n'''";
