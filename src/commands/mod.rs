pub(crate) mod backup;
pub(crate) mod bot;
pub(crate) mod check;
pub(crate) mod join;
pub(crate) mod play;
pub(crate) mod replay;
pub(crate) mod serve;
pub(crate) mod simulate;
