/// Records a `TraceEntry` if the game is being traced. Compiles to nothing outside tests.
macro_rules! trace {
    ($game:ident, $($entry:tt)+) => {
        #[cfg(any(test, feature = "test-support"))]
        if let Some(trace) = &mut $game.trace {
            trace.push($crate::world::turn_trace_for_tests::TraceEntry::$($entry)+);
        }
    };
}
pub(crate) use trace;

#[cfg(any(test, feature = "test-support"))]
#[derive(Clone, Debug)]
pub(crate) enum TraceEntry {
    TurnBegan(super::Turn, Box<super::World>),
    MonsterInRound(protocol::Id),
    MonsterActed(protocol::Id),
    EnergyGained(protocol::Id, u32),
    MonsterAttacked(protocol::Id),
    #[cfg_attr(not(test), expect(dead_code))]
    HeroEntered(protocol::Pos),
    FloorRevealed,
}
