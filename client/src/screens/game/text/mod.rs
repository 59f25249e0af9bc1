pub(crate) mod creature_traits;
pub(crate) mod describe;
pub(crate) mod forecast;
pub(crate) mod narrate;
