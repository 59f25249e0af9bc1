//! Computer players, in the real binary: on the network, as companions, and in `simulate`.

mod companions;
mod network;
mod python;
mod simulate;

const ROOM: &str = "map = '''\n############\n#1.........#\n#2........>#\n############\n'''";
