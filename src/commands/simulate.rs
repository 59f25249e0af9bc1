use std::io::{self, Write};
use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::{collections::BTreeMap, slice, thread};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use engine::{Content, Game, Hardness, Setup};
use indicatif::{ProgressBar, ProgressStyle};
use protocol::{Difficulty, Kind, Length, Way, limits};

use crate::content_pack::load_content;
use crate::simulation::{Conduct, GameResult, Plan, Report, play};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The seeds to play, from A up to but not including B
    #[arg(long, value_name = "A..B", default_value = "0..20", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// How many bots play each game [default: 1, or one for each style or class that is named]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=limits::HEROES as i64))]
    heroes: Option<u8>,
    /// The bots' styles, dealt to them in turn
    #[arg(long, value_delimiter = ',', default_value = "careful")]
    style: Vec<SimulatedStyle>,
    /// The bots' classes, dealt to them in turn [default: a mix that changes with the seed]
    #[arg(long, value_delimiter = ',')]
    class: Vec<String>,
    /// Subclasses that the bots take wherever they are offered [default: they choose by the seed]
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    subclass: Vec<String>,
    /// easy, normal, hard, or a difficulty from the content
    #[arg(long, value_name = "ID", default_value = "normal")]
    difficulty: String,
    /// The rung of the ladder above normal
    #[arg(long, value_name = "N", default_value_t = 0)]
    challenge: u32,
    /// How long a run is: full, short, or a length from the content
    #[arg(long, value_name = "ID", default_value = Length::FULL)]
    length: String,
    /// Regions that the bots take wherever they are offered, or `onward` to skip side floors [default: they
    /// vote by the seed]
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    route: Vec<String>,
    /// Start on this floor, with a level and kit to match
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    start_depth: Option<u32>,
    /// A folder of TOML files that add to the built-in content, or replace parts of it
    #[arg(long, env = "TORCHBOUND_CONTENT", value_name = "DIR")]
    content: Option<PathBuf>,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print one line of JSON for each game, in place of the report
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Style {
    /// Plays as well as it can
    Careful,
    /// Plays well, but for itself: it gives nothing away, and revives friends only when it is safe
    Selfish,
    /// Only walks into monsters and goes down the stairs
    Reckless,
    /// Plays as the Tab key does: explores, attacks the nearest foe, heals and lifts, but never uses an ability or dodges
    Tab,
}

/// Only a simulation can cheat, because the tricks add and remove heroes.
#[derive(Clone, Copy)]
enum SimulatedStyle {
    Fair(Style),
    Cheat,
}

impl ValueEnum for SimulatedStyle {
    fn value_variants<'a>() -> &'a [Self] {
        use Style::{Careful, Reckless, Selfish, Tab};
        &[Self::Fair(Careful), Self::Fair(Selfish), Self::Fair(Reckless), Self::Fair(Tab), Self::Cheat]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Fair(style) => style.to_possible_value(),
            Self::Cheat => {
                Some(PossibleValue::new("cheat").help("Plays carefully, and tries every known trick"))
            }
        }
    }
}

impl From<SimulatedStyle> for Conduct {
    fn from(style: SimulatedStyle) -> Self {
        match style {
            SimulatedStyle::Fair(style) => Self::Fair(style.into()),
            SimulatedStyle::Cheat => Self::Cheat,
        }
    }
}

impl From<Style> for tactics::PlayStyle {
    fn from(style: Style) -> Self {
        match style {
            Style::Careful => Self::Careful,
            Style::Selfish => Self::Selfish,
            Style::Reckless => Self::Reckless,
            Style::Tab => Self::Tab,
        }
    }
}

fn parse_seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range =
        text.split_once("..").and_then(|(from, to)| Some(from.trim().parse().ok()?..to.trim().parse().ok()?));
    let range = range.ok_or("write two whole numbers, such as 0..50")?;
    if range.is_empty() {
        Err("the second number must be the greater, since it is left out")
    } else {
        Ok(range)
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let plan = plan(args)?;
    let jobs = args.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let bar = ProgressBar::new(args.seeds.end - args.seeds.start)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?);
    let mut results = Vec::new();
    let written = play_all(&plan, &args.seeds, jobs, |result| {
        bar.inc(1);
        if args.json {
            return bar.suspend(|| writeln!(io::stdout(), "{}", serde_json::to_string(&result)?));
        }
        results.push(result);
        Ok(())
    });
    bar.finish_and_clear();
    match written.and_then(|()| if args.json { Ok(()) } else { write!(io::stdout(), "{}", Report(&results)) })
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn plan(args: &Args) -> Result<Plan> {
    let content = load_content(args.content.as_deref())?;
    let legend = Game::new(content.clone(), &Setup::default()).view().legend;
    let classes = legend.iter().filter(|(_, look)| look.class.is_some()).map(|(id, _)| id.as_str());
    let classes = known_ids("class", &args.class, classes)?;
    let length =
        known_ids("length", slice::from_ref(&args.length), content.length_ids().map(Kind::as_str))?.pop();
    let regions = content.region_ids(&args.length).map(Kind::as_str).chain([Way::ONWARD]);
    let route = known_ids(&format!("region in the {} run called", args.length), &args.route, regions)?;
    let is_practice = args.start_depth.is_some_and(|depth| depth > 1);
    ensure!(!is_practice || args.length == Length::FULL, "A run with --start-depth is always full length.");
    let deepest = content.max_depth();
    ensure!(args.start_depth.is_none_or(|depth| depth <= deepest), "The deepest floor is {deepest}.");
    let heroes = args.heroes.map_or(args.style.len().max(args.class.len()), usize::from);
    ensure!(heroes <= limits::HEROES, "A party has {} heroes at most.", limits::HEROES);
    Ok(Plan {
        difficulty: hardness(args, &content)?,
        subclasses: known_ids("subclass", &args.subclass, content.subclass_ids().map(Kind::as_str))?,
        content,
        start_depth: args.start_depth,
        styles: args.style.iter().cycle().take(heroes).map(|&style| style.into()).collect(),
        length,
        route,
        classes,
    })
}

fn hardness(args: &Args, content: &Content) -> Result<Hardness> {
    let ids = ["easy", "normal", "hard"].into_iter().chain(content.custom_difficulty_ids().map(Kind::as_str));
    known_ids("difficulty", slice::from_ref(&args.difficulty), ids)?;
    ensure!(args.challenge <= content.top_rung(), "The ladder's top rung is {}.", content.top_rung());
    Ok(match args.difficulty.as_str() {
        "normal" => Hardness::Rung(args.challenge),
        _ if args.challenge > 0 => bail!("The ladder stands on normal, so give --challenge or --difficulty."),
        "easy" => Difficulty::Easy.into(),
        "hard" => Difficulty::Hard.into(),
        custom => Hardness::Custom(custom.into()),
    })
}

fn known_ids<'a>(what: &str, wanted: &[String], known: impl Iterator<Item = &'a str>) -> Result<Vec<Kind>> {
    let known: Vec<&str> = known.collect();
    for id in wanted {
        ensure!(known.contains(&id.as_str()), "There is no {what} {id:?}; there are {}.", known.join(", "));
    }
    Ok(wanted.iter().map(|id| id.as_str().into()).collect())
}

/// Plays games in parallel, and passes their results to `handle` in seed order. Stops at the first error.
fn play_all(
    plan: &Plan,
    seeds: &Range<u64>,
    jobs: usize,
    mut handle: impl FnMut(GameResult) -> io::Result<()>,
) -> io::Result<()> {
    let next = AtomicU64::new(seeds.start);
    let next_seed = || {
        next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |seed| (seed < seeds.end).then(|| seed + 1))
            .ok()
    };
    thread::scope(|scope| {
        let (done, finished) = mpsc::sync_channel(jobs);
        for done in vec![done; jobs.min(seeds.size_hint().0)] {
            scope.spawn(move || {
                std::iter::from_fn(next_seed).try_for_each(|seed| done.send(play(plan, seed)).ok())
            });
        }
        let (mut pending, mut expected) = (BTreeMap::new(), seeds.start);
        for result in finished {
            pending.insert(result.seed, result);
            while let Some(result) = pending.remove(&expected) {
                expected += 1;
                handle(result)?;
            }
        }
        Ok(())
    })
}
