use protocol::{Alarm, Id, Pos};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Arrived,
    /// The hero has reached something that the player should look at.
    Found(Id),
    Alarm(Alarm),
    Hurt,
    /// A monster has noticed the hero.
    Noticed,
    /// A foe is too near for the hero to go on, or has come within a guarding hero's range.
    FoeNear(Id),
    HeroFell(Id),
    CalledToStairs(Id),
    /// The hero is down, away, stunned or rooted, or the game is paused or over.
    CannotAct,
    /// The hero has no step to take, and friends in the same fight are waiting for the hero to act.
    FriendsWaiting,
    Explored,
    /// Everything left to explore is far from the hero's friends.
    TooFarFromFriends,
    /// The hero stands in, or would have to cross, the hazard on this cell.
    Hazard(Pos),
    /// The creature or lock on this cell blocks the path.
    Obstacle(Pos),
    NoPath,
    Wall,
    Fork,
    /// The target is dead, taken or out of sight.
    TargetGone,
    NoFoe,
    LowHealth,
    NoProgress,
}
