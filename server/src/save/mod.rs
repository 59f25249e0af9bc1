pub(crate) mod journal;
pub(crate) mod maintenance;
pub(crate) mod recovery;
pub(crate) mod replay;
pub(crate) mod roster;
pub(crate) mod run;
pub(crate) mod score;
