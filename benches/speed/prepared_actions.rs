//! Lists of players' acts, prepared in advance so that the load generator need not wait for replies.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use engine::{Content, Game, Input, Setup, ViewCache};
use protocol::{Act, Action, ClientMessage, Dir, Hello, Kind, Status};
use tactics::{Bot, PlayStyle};

pub(crate) const CLASSES: [&str; 4] = ["warden", "ranger", "kindler", "tidecaller"];
pub(crate) static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(Content::built_in);
/// When recording bots at play, stop once they have all been polled this many times in a row without acting.
const MAX_IDLE_PASSES: u32 = 8;

pub(crate) struct Script {
    pub hello: Hello,
    /// The index of the sending player, and the encoded frame, for each act.
    pub acts: Vec<(usize, String)>,
    /// Whether an act must be confirmed before a different player sends the next.
    pub order_matters: bool,
}

impl Script {
    pub(crate) fn relay(length: usize) -> Rc<Self> {
        let acts = (0..length).map(|nth| (nth % 4, format!(r#"{{"seq":{nth},"dx":1,"dy":0}}"#)));
        Rc::new(Self { hello: Hello::default(), acts: acts.collect(), order_matters: false })
    }

    pub(crate) fn walking(length: usize) -> Rc<Self> {
        let act =
            |nth: usize| (nth % 4, frame(nth, Action::step(if nth % 32 < 16 { Dir::E } else { Dir::W })));
        Rc::new(Self {
            hello: Hello::new("", ""),
            acts: (0..length).map(act).collect(),
            order_matters: false,
        })
    }

    /// Makes `count` scripts of `length` acts by recording bots, which start on floors 1 to 12 in turn.
    pub(crate) fn dungeon(count: usize, length: usize) -> Vec<Rc<Self>> {
        let runs = (0..).map(|seed| Recording::new(seed, Some(1 + seed % 12), length));
        let script = |Recording { hello, orders, .. }| {
            let acts =
                orders.into_iter().enumerate().map(|(nth, (seat, order))| (seat, frame(nth, order.action)));
            Rc::new(Self { hello, acts: acts.collect(), order_matters: true })
        };
        runs.filter(|run| run.orders.len() == length).take(count).map(script).collect()
    }
}

pub(crate) fn frame(nth: usize, action: Action) -> String {
    ClientMessage::Act(Act::new(nth as u64 + 1, action)).encode()
}

pub(crate) struct Recording {
    hello: Hello,
    pub start: Game,
    pub orders: Vec<(usize, engine::ActionRequest)>,
}

impl Recording {
    pub(crate) fn new(seed: u32, start_depth: Option<u32>, max_acts: usize) -> Self {
        let mut hello = Hello::new("", "");
        (hello.seed, hello.start_depth) = (Some(seed.to_string()), start_depth);
        let mut game =
            Game::new(CONTENT.clone(), &Setup { seed: seed.to_string(), start_depth, ..Setup::default() });
        for (seat, class) in CLASSES.into_iter().enumerate() {
            game.step(&Input::Join { name: format!("p{seat}").into(), class: Some(Kind::from(class)) })
                .unwrap();
        }
        let (start, mut cache, mut orders, mut idle) = (game.clone(), ViewCache::new(&game), Vec::new(), 0);
        let mut bots: Vec<_> =
            cache.view().heroes().map(|it| (it.id, Bot::new(it.id, PlayStyle::Careful))).collect();
        while orders.len() < max_acts && idle < MAX_IDLE_PASSES && cache.view().status == Status::Playing {
            idle += 1;
            for (seat, (hero, bot)) in bots.iter_mut().enumerate() {
                if idle > MAX_IDLE_PASSES / 2 {
                    bot.stop_waiting();
                }
                let Some(action) = bot.choose(cache.view()) else { continue };
                let order = game.request(*hero, orders.len() as u64 + 1, None, action);
                if game.step(&Input::Act(order.clone())).is_err() {
                    bot.handle_refusal();
                    continue;
                }
                cache.update(&game);
                orders.push((seat, order));
                idle = 0;
            }
        }
        orders.truncate(max_acts);
        Self { hello, start, orders }
    }
}
