//! Moments in time. The only file that uses chrono.

use std::fmt::{self, Display};
use std::str::FromStr;

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, NaiveTime, Utc};

/// A moment, to the second. Displays as `2026-10-17T20:13:44Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    #[error("`{0}` could be day first or month first; write it as YYYY-MM-DD")]
    Ambiguous(String),
    #[error("`{0}` is not a date; write it like 2026-10-17T20:13:44Z")]
    Unreadable(String),
}

const DAYS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d-%B-%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%Y%m%d",
];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H%M%S"];

impl Timestamp {
    /// The system's clock, unless a test has stopped it with `GIT_MEMORY_TEST_NOW`.
    pub fn now() -> Self {
        match std::env::var("GIT_MEMORY_TEST_NOW").map(|text| text.parse()) {
            Ok(Ok(fixed)) => fixed,
            _ => Self(Utc::now().timestamp()),
        }
    }

    pub fn from_seconds(seconds: i64) -> Self {
        Self(seconds)
    }

    pub fn seconds(self) -> i64 {
        self.0
    }

    /// `20261017-201344`, as ids begin.
    pub fn compact(self) -> String {
        self.utc().format("%Y%m%d-%H%M%S").to_string()
    }

    pub fn from_compact(text: &str) -> Option<Self> {
        NaiveDateTime::parse_from_str(text, "%Y%m%d-%H%M%S")
            .ok()
            .map(|time| Self(time.and_utc().timestamp()))
    }

    /// `2026-10-17`, in UTC.
    pub fn day(self) -> String {
        self.utc().format("%Y-%m-%d").to_string()
    }

    /// `2026-10-17 22:13`, in the user's time zone.
    pub fn local_minute(self) -> String {
        self.utc()
            .with_timezone(&Local)
            .format("%Y-%m-%d %H:%M")
            .to_string()
    }

    fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp(self.0, 0).unwrap_or_default()
    }

    /// Reads a day in one of the `days` spellings, then an optional clock and zone.
    fn spelled(text: &str, days: &[&str]) -> Option<Self> {
        days.iter().find_map(|format| {
            let (day, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
            // `%Y` also reads the 17 of 17-10-2026.
            if chrono::Datelike::year(&day) < 1000 {
                return None;
            }
            let rest = rest.trim_start_matches(['T', 't', ',', ' ']);
            if rest.is_empty() {
                return Some(Self(day.and_time(NaiveTime::MIN).and_utc().timestamp()));
            }
            CLOCKS.iter().find_map(|clock| {
                let (time, zone) = NaiveTime::parse_and_remainder(rest, clock).ok()?;
                let offset = match zone.trim() {
                    "" | "Z" | "z" | "UTC" | "GMT" => 0,
                    zone => zone.parse::<chrono::FixedOffset>().ok()?.local_minus_utc(),
                };
                Some(Self(
                    day.and_time(time).and_utc().timestamp() - i64::from(offset),
                ))
            })
        })
    }
}

impl FromStr for Timestamp {
    type Err = DateError;

    /// Reads the usual spellings of a date. One without a zone is in UTC.
    fn from_str(text: &str) -> Result<Self, DateError> {
        let exact = DateTime::parse_from_rfc3339(text)
            .or_else(|_| DateTime::parse_from_rfc2822(text))
            .or_else(|_| DateTime::parse_from_str(text, "%a %b %e %H:%M:%S %Y %z"));
        if let Some(time) = exact
            .ok()
            .map(|time| Self(time.timestamp()))
            .or_else(|| Self::spelled(text, &DAYS))
        {
            return Ok(time);
        }
        match (
            Self::spelled(text, &DAY_FIRST),
            Self::spelled(text, &MONTH_FIRST),
        ) {
            (Some(one), Some(other)) if one != other => Err(DateError::Ambiguous(text.into())),
            (one, other) => one
                .or(other)
                .ok_or_else(|| DateError::Unreadable(text.into())),
        }
    }
}

impl Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.utc().format("%Y-%m-%dT%H:%M:%SZ").fmt(f)
    }
}

impl serde::Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Timestamp>()
            .map_or_else(|error| error.to_string(), |time| time.to_string())
    }

    #[test]
    fn spellings_of_one_moment_agree() {
        for text in [
            "2026-10-17T20:13:44Z",
            "2026-10-17T22:13:44.250+02:00",
            "2026-10-17 20:13:44",
            "2026-10-17 22:13:44 +0200",
            "2026-10-17 20:13:44 UTC",
            "Sat, 17 Oct 2026 20:13:44 +0000",
            "Sat Oct 17 22:13:44 2026 +0200",
            "10/17/2026 8:13:44 PM",
        ] {
            assert_eq!(read(text), "2026-10-17T20:13:44Z", "{text}");
        }
        for text in [
            "2026-10-17",
            "2026/10/17",
            "17.10.2026",
            "17 Oct 2026",
            "October 17, 2026",
            "17/10/2026",
            "17-10-2026",
        ] {
            assert_eq!(read(text), "2026-10-17T00:00:00Z", "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_names_its_cause() {
        assert!(read("03/04/2026").contains("day first or month first"));
        assert!(read("soon").contains("is not a date"));
    }
}
