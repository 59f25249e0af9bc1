pub(crate) mod address;
pub(crate) mod moving_average;
pub(crate) mod overload;
pub(crate) mod rate;
