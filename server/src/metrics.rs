//! Prometheus metrics. No metric names a game or a player.

use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use serde::Serialize;

type ByCode = Family<[(&'static str, String); 1], Counter>;

pub(crate) struct Metrics {
    pub players: Gauge,
    pub action_seconds: Histogram,
    pub commit_seconds: Histogram,
    pub drops: Counter,
    pub refusals: ByCode,
    pub error_closes: ByCode,
    games: Gauge,
    registry: Registry,
}

impl Metrics {
    pub(crate) fn new(failovers: Counter) -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let seconds = || Histogram::new(exponential_buckets(0.000_25, 2.0, 15));
        let mut registry = Registry::with_prefix("torchbound");
        let all = &mut registry;
        add(all, "failovers", "Games taken over from a node that had not let go of them", failovers);
        Self {
            games: add(all, "games", "Games in memory", Gauge::default()),
            players: add(all, "players", "Connections to those games", Gauge::default()),
            action_seconds: add(
                all,
                "action_seconds",
                "From an act reaching its game to its commit",
                seconds(),
            ),
            commit_seconds: add(all, "commit_seconds", "One batch of commits in the store", seconds()),
            refusals: add(all, "refusals", "Acts that were refused", counters_by_code()),
            drops: add(
                all,
                "drops",
                "Connections dropped for reading too slowly or for silence",
                Counter::default(),
            ),
            error_closes: add(all, "farewells", "Connections ended with an error", counters_by_code()),
            registry,
        }
    }

    pub(crate) fn render(&self, games: usize) -> String {
        self.games.set(games as i64);
        let mut page = String::new();
        text::encode(&mut page, &self.registry).expect("writing into memory cannot fail");
        page
    }
}

/// Counters by error code. `unavailable` starts at 0 instead of absent, so alerts see its first increase.
fn counters_by_code() -> ByCode {
    let family = ByCode::default();
    drop(family.get_or_create(&[("code", "unavailable".into())]));
    family
}

pub(crate) fn count(family: &ByCode, code: impl Serialize) {
    let name = serde_json::to_string(&code).unwrap_or_default().replace('"', "");
    family.get_or_create(&[("code", name)]).inc();
}
