use std::time::Duration;

/// An exponential moving average of durations, over about `SAMPLES` samples.
#[derive(Default)]
pub(crate) struct AverageWithLimit<const LIMIT_MS: u64, const SAMPLES: u32>(Duration);

impl<const LIMIT_MS: u64, const SAMPLES: u32> AverageWithLimit<LIMIT_MS, SAMPLES> {
    const LIMIT: Duration = Duration::from_millis(LIMIT_MS);

    pub(crate) fn record(&mut self, sample: Duration) {
        // Samples are capped, so that a single outlier cannot push the average over the limit.
        self.0 = ((SAMPLES - 1) * self.0 + sample.min(3 * Self::LIMIT)) / SAMPLES;
    }

    pub(crate) fn exceeds_limit(&self) -> bool {
        self.0 > Self::LIMIT
    }
}
