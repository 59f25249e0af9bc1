use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

const FIRST_YEAR: u32 = 1970;
const LAST_YEAR: u32 = 9999;
const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

/// A date in UTC, from 1970 on. It is written `2026-12-25`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Day(u32);

/// The error for text that is not a valid date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a day is written like 2026-12-25")]
#[non_exhaustive]
pub struct DayError;

impl Day {
    /// The day on which a moment falls.
    pub fn of(moment: SystemTime) -> Self {
        let seconds = moment.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        Self((seconds / SECONDS_PER_DAY).try_into().unwrap_or(u32::MAX))
    }

    /// The day before, if there is one.
    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// The day after.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// Every month since 1970, as (year, month, number of days).
fn months() -> impl Iterator<Item = (u32, u32, u32)> {
    (FIRST_YEAR..=LAST_YEAR).flat_map(|year| {
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let lengths = [31, 28 + u32::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        (1..).zip(lengths).map(move |(month, length)| (year, month, length))
    })
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left = self.0;
        for (year, month, length) in months() {
            match left.checked_sub(length) {
                Some(later) => left = later,
                None => return write!(f, "{year}-{month:02}-{:02}", left + 1),
            }
        }
        write!(f, "{LAST_YEAR}-12-31")
    }
}

impl FromStr for Day {
    type Err = DayError;

    fn from_str(text: &str) -> Result<Self, DayError> {
        let parts: Vec<_> = text.splitn(3, '-').map(str::parse::<u32>).collect();
        let [Ok(year), Ok(month), Ok(day)] = parts[..] else { return Err(DayError) };
        let mut passed = 0;
        for (this_year, this_month, length) in months().take_while(|&(this_year, ..)| this_year <= year) {
            if (this_year, this_month) == (year, month) && (1..=length).contains(&day) {
                return Ok(Self(passed + day - 1));
            }
            passed += length;
        }
        Err(DayError)
    }
}

impl TryFrom<String> for Day {
    type Error = DayError;

    fn try_from(text: String) -> Result<Self, DayError> {
        text.parse()
    }
}

impl From<Day> for String {
    fn from(day: Day) -> Self {
        day.to_string()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_day_turns_at_midnight_in_utc() {
        let at = |seconds| Day::of(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        for (seconds, text) in [(0, "1970-01-01"), (951_868_799, "2000-02-29"), (951_868_800, "2000-03-01")] {
            assert_eq!((at(seconds).to_string(), text.parse()), (text.to_owned(), Ok(at(seconds))));
        }
    }

    #[test]
    fn only_real_dates_are_days() {
        for text in ["", "2100-02-29", "2026-13-01", "2026-01-00", "1969-12-31", "2026-1", "2026-1-1-1"] {
            assert_eq!(text.parse::<Day>(), Err(DayError), "{text}");
        }
    }
}
