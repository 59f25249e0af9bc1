//! What the tests are run with.

pub(crate) mod served;
pub(crate) mod socket;
