//! Percentages that saturate at `u32::MAX`, since content can choose numbers that would overflow.

pub(crate) fn rounded_down(amount: u32, percent: u32) -> u32 {
    saturate(u64::from(amount) * u64::from(percent) / 100)
}

pub(crate) fn rounded_up(amount: u32, percent: u32) -> u32 {
    saturate((u64::from(amount) * u64::from(percent)).div_ceil(100))
}

pub(crate) fn saturate(amount: u64) -> u32 {
    amount.try_into().unwrap_or(u32::MAX)
}
