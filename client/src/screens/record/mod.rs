//! A player's record: their past runs, bestiary, relics and badges. The title screen and a game both show it.

mod collections;
pub(crate) mod past_runs;

use protocol::{Find, PlayerRecord};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::input::UserInput;
use crate::ui::grammar::counted;
use crate::ui::{FAINT, HARM, Menu, Pick};

pub(crate) const COPIED: &str = "It is on your clipboard, if copying is allowed here.";

/// What the screen asks of whoever shows it.
#[derive(Clone)]
pub(crate) enum RecordRequest {
    Close,
    /// Fetch the record, without this many of its latest runs.
    Older {
        skip: u32,
    },
    Watch {
        run: String,
    },
    Copy(String),
}

#[derive(Clone, Copy)]
enum Page {
    History { only_together: bool },
    Run(usize),
    Bestiary,
    Relics,
    Badges,
    Copied,
}

#[derive(Clone)]
enum Choice {
    Nothing,
    Open(Page),
    Request(RecordRequest),
}

pub(crate) struct RecordScreen {
    title: String,
    /// Replays can be watched only outside a game, and only a game has a party.
    is_in_game: bool,
    record: PlayerRecord,
    /// The first page, or a notice while there is no record to show.
    front: Menu<Choice>,
    /// A stack of the pages opened from `front`.
    pages: Vec<(Page, Menu<Choice>)>,
}

impl RecordScreen {
    pub(crate) fn new(title: String, is_in_game: bool) -> Self {
        let front = Menu::new(&title).text("Asking the server…");
        Self { title, is_in_game, record: PlayerRecord::default(), front, pages: Vec::new() }
    }

    /// Shows a record, or adds a later page of its history.
    pub(crate) fn receive(&mut self, mut record: PlayerRecord) {
        let mut history = std::mem::take(&mut self.record.history);
        history.truncate(record.skip as usize);
        history.append(&mut record.history);
        (record.history, record.skip) = (history, 0);
        self.record = record;
        self.front = self.overview();
        let pages = std::mem::take(&mut self.pages);
        self.pages =
            pages.into_iter().map(|(page, old)| (page, self.menu(page).with_position_of(&old))).collect();
    }

    pub(crate) fn show_error(&mut self, message: &str) {
        (self.front, self.pages) = (Menu::new(&self.title).colored_text(HARM, message), Vec::new());
    }

    pub(crate) fn handle_input(&mut self, input: &UserInput) -> Option<RecordRequest> {
        let menu = self.pages.last_mut().map_or(&mut self.front, |(_, menu)| menu);
        match menu.handle_input(input) {
            Pick::Chosen(Choice::Open(page)) => self.pages.push((page, self.menu(page))),
            Pick::Chosen(Choice::Request(request)) => {
                if matches!(request, RecordRequest::Copy(_)) {
                    self.pages.push((Page::Copied, self.menu(Page::Copied)));
                }
                return Some(request);
            }
            Pick::Closed => return self.pages.pop().is_none().then_some(RecordRequest::Close),
            Pick::Chosen(Choice::Nothing) | Pick::Undecided => {}
        }
        None
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        self.menu_on_top().draw(buffer, within);
    }

    pub(crate) fn menu_on_top(&self) -> &Menu<impl Clone> {
        self.pages.last().map_or(&self.front, |(_, menu)| menu)
    }

    fn overview(&self) -> Menu<Choice> {
        let PlayerRecord { runs, wins, top_rung, history, bestiary, relics, badges, .. } = &self.record;
        let ladder = match top_rung {
            0 => "A win on normal opens the ladder.".into(),
            rung => format!("You have opened rung {rung} of the ladder."),
        };
        let together = history.iter().filter(|run| run.together).count();
        let filled = |name: &str, found: &[Find], size| format!("{name:<16}{} of {size}", found.len());
        let [all, shared] = [false, true].map(|only_together| Choice::Open(Page::History { only_together }));
        Menu::new(&self.title)
            .text(format!("{} finished, and {wins} won. {ladder}", counted(*runs, "run")))
            .colored_text(FAINT, "Only you see this, and nothing in it makes a hero stronger.")
            .choice_if(together > 0, 't', format!("{:<16}{together}", "Runs together"), shared)
            .choice('h', format!("{:<16}{runs}", "History"), all)
            .choice('b', filled("Badges", &badges.found, badges.size), Choice::Open(Page::Badges))
            .choice('r', filled("Relics", &relics.found, relics.size), Choice::Open(Page::Relics))
            .choice('m', filled("Bestiary", &bestiary.found, bestiary.size), Choice::Open(Page::Bestiary))
    }

    fn menu(&self, page: Page) -> Menu<Choice> {
        let record = &self.record;
        match page {
            Page::History { only_together } => past_runs::history(record, only_together),
            Page::Run(nth) => record
                .history
                .get(nth)
                .map_or_else(|| Menu::new("It is gone"), |run| past_runs::run(run, !self.is_in_game)),
            Page::Bestiary => collections::list(
                "Bestiary",
                &record.bestiary,
                "Every foe that your party sees is added when the run ends.",
            ),
            Page::Relics => collections::list(
                "Relics",
                &record.relics,
                "Every relic that your party sees is added when the run ends.",
            ),
            Page::Badges => collections::badges(record),
            Page::Copied => Menu::new("Copied").text(COPIED),
        }
    }
}
