//! A list of a server's runs: its lobby, a scoreboard, or the replays that it keeps.

mod columns;
mod draw;

use std::cell::Cell;

use protocol::{Day, Failure, Listing, Question, RunCard};

use super::form::Purpose;
use crate::address::{Endpoint, ServerLocation};
use crate::event::{Effect, Event};
use crate::input::{Gesture, Key, UserInput};
use crate::profile::Profile;
use crate::screens::replay::Recording;
use crate::session::{Answer, Dungeon, JoinTarget, Query, ServerLogin};
use crate::ui::HitMap;

const PAGE: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Games,
    Best,
    /// None is the server's today.
    Daily(Option<Day>),
    Replays,
}

const TABS: [Topic; 4] = [Topic::Games, Topic::Best, Topic::Daily(None), Topic::Replays];

/// What the player wants of a board that it cannot do by itself.
pub(super) enum Wish {
    Back,
    Join(Box<JoinTarget>),
    Fill(Purpose),
    Watch(Box<Recording>),
}

#[derive(Clone, Copy)]
enum Row<'a> {
    Found(Dungeon),
    Run(&'a RunCard),
}

#[derive(Clone, Copy)]
enum Spot {
    Key(Key),
    Row(usize),
    Tab(Topic),
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

pub(super) struct Board {
    venue: ServerLogin,
    topic: Topic,
    /// None until the first answer on this topic.
    listing: Option<Listing>,
    today: Option<Day>,
    enquiry: Option<Query>,
    trouble: Option<String>,
    cursor: usize,
    /// The first row on the screen, which moves only when the cursor leaves it.
    top: Cell<usize>,
    spots: HitMap<Spot>,
}

impl Board {
    pub(super) fn new(venue: ServerLogin, topic: Topic) -> Self {
        let (listing, today, enquiry, trouble, cursor, top, spots) = Default::default();
        let mut board = Self { venue, topic, listing, today, enquiry, trouble, cursor, top, spots };
        board.refresh();
        board
    }

    pub(super) fn poll(&mut self) -> Option<Effect> {
        self.enquiry.as_mut()?.poll()
    }

    pub(super) fn connected(&mut self, proved: Option<Endpoint>, profile: &Profile) {
        self.venue.settle(proved);
        self.enquiry.iter_mut().for_each(|enquiry| enquiry.send(&self.venue, profile));
    }

    pub(super) fn is_asking(&self) -> bool {
        self.enquiry.is_some()
    }

    pub(super) fn stop_asking(&mut self) {
        self.enquiry = None;
    }

    /// A lobby that was never reached passes the failure on, since the remedy is in the form before it.
    pub(super) fn hear(&mut self, event: Event) -> Result<Option<Wish>, Failure> {
        let Some(result) = self.enquiry.as_mut().and_then(|enquiry| enquiry.update(event)) else {
            return Ok(None);
        };
        self.enquiry = None;
        match result {
            Ok(Answer::Listing(listing)) => {
                (self.today, self.listing) = (Some(listing.today), Some(listing));
                self.move_to(self.cursor);
            }
            Ok(Answer::Identity(_)) => {}
            Ok(Answer::ReplayFile(file)) => match Recording::open(&file) {
                Ok(recording) => return Ok(Some(Wish::Watch(Box::new(recording)))),
                Err(error) => self.trouble = Some(format!("That replay {error}.")),
            },
            Err(failure) if self.topic == Topic::Games && self.today.is_none() => return Err(failure),
            Err(failure) => self.trouble = Some(failure.message),
        }
        Ok(None)
    }

    pub(super) fn take(&mut self, typed: &UserInput) -> Option<Wish> {
        let (gesture, spot) = match *typed {
            UserInput::Key(key) => return self.press(key),
            UserInput::Mouse(gesture, place) => (gesture, self.spots.at(place)),
            UserInput::Paste(_) => return None,
        };
        match (gesture, spot) {
            (Gesture::WheelUp, _) => return self.press(Key::Up),
            (Gesture::WheelDown, _) => return self.press(Key::Down),
            (Gesture::RightClick, _) => return self.press(Key::Esc),
            (Gesture::Click, Some(Spot::Key(key))) => return self.press(key),
            (Gesture::Click, Some(Spot::Tab(topic))) => self.turn_to(topic),
            (Gesture::Hover, Some(Spot::Row(nth))) => self.move_to(nth),
            (Gesture::Click, Some(Spot::Row(nth))) => {
                self.move_to(nth);
                return self.press(Key::Enter);
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, key: Key) -> Option<Wish> {
        match (key, self.topic) {
            (Key::Esc, _) if self.listing.is_some() && self.is_asking() => self.stop_asking(),
            (Key::Esc, _) => return Some(Wish::Back),
            (Key::Enter, _) => return self.choose(),
            (Key::Up | Key::Char('k'), _) => self.move_to(self.cursor.saturating_sub(1)),
            (Key::Down | Key::Char('j'), _) => self.move_to(self.cursor + 1),
            (Key::PageUp, _) => self.move_to(self.cursor.saturating_sub(PAGE)),
            (Key::PageDown, _) => self.move_to(self.cursor + PAGE),
            (Key::Home, _) => self.move_to(0),
            (Key::End, _) => self.move_to(usize::MAX),
            (Key::Char('r'), _) => self.refresh(),
            (Key::Char('n'), Topic::Games) => return self.found(Dungeon::Fresh),
            (Key::Char('d'), Topic::Games) => return self.found(Dungeon::Daily),
            (Key::Char('w'), Topic::Games) => {
                let Row::Run(run) = self.rows().get(self.cursor).copied()? else { return None };
                return Some(Wish::Join(Box::new(
                    JoinTarget::listed(&self.venue, &run.game).spectating(true),
                )));
            }
            (Key::Tab, Topic::Games) if self.listing.is_some() => self.turn_to(Topic::Best),
            (Key::Tab, Topic::Best) => self.turn_to(Topic::Daily(None)),
            (Key::Tab, Topic::Daily(_)) => self.turn_to(Topic::Replays),
            (Key::Tab, Topic::Replays) => self.turn_to(self.tabs()[0]),
            (Key::Left | Key::Char('h'), Topic::Daily(day)) => {
                self.turn_to(Topic::Daily(Some(day.or(self.today)?.previous()?)));
            }
            (Key::Right | Key::Char('l'), Topic::Daily(Some(day))) => {
                self.turn_to(Topic::Daily(Some(day.next()).filter(|&next| Some(next) < self.today)));
            }
            _ => {}
        }
        None
    }

    fn choose(&mut self) -> Option<Wish> {
        match *self.rows().get(self.cursor)? {
            Row::Found(dungeon) => self.found(dungeon),
            Row::Run(run) if self.topic == Topic::Games => {
                Some(Wish::Join(Box::new(JoinTarget::listed(&self.venue, &run.game))))
            }
            Row::Run(run) => {
                self.ask(Question::Replay { run: run.run.clone() });
                None
            }
        }
    }

    fn found(&self, dungeon: Dungeon) -> Option<Wish> {
        self.rows().iter().find(|row| matches!(row, Row::Found(offered) if *offered == dungeon))?;
        let taken = self.listing.iter().flat_map(|it| &it.runs).map(|run| run.game.clone()).collect();
        Some(Wish::Fill(Purpose::Found { venue: self.venue.clone(), dungeon, taken }))
    }

    /// The games on one's own machine are under Continue.
    fn tabs(&self) -> &'static [Topic] {
        if self.venue.server == ServerLocation::Local { &TABS[1..] } else { &TABS }
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let Some(listing) = &self.listing else { return Vec::new() };
        let founding = self.topic == Topic::Games && listing.may_create;
        let offers =
            [founding.then_some(Dungeon::Fresh), (founding && listing.has_daily).then_some(Dungeon::Daily)];
        offers.into_iter().flatten().map(Row::Found).chain(listing.runs.iter().map(Row::Run)).collect()
    }

    fn move_to(&mut self, row: usize) {
        let row = row.min(self.rows().len().saturating_sub(1));
        if std::mem::replace(&mut self.cursor, row) != row {
            self.trouble = None;
        }
    }

    fn turn_to(&mut self, topic: Topic) {
        (self.topic, self.listing, self.cursor) = (topic, None, 0);
        self.refresh();
    }

    fn refresh(&mut self) {
        self.ask(match self.topic {
            Topic::Games => Question::Games,
            Topic::Best => Question::Scores,
            Topic::Daily(day) => Question::Daily { day },
            Topic::Replays => Question::Replays,
        });
    }

    fn ask(&mut self, question: Question) {
        (self.enquiry, self.trouble) = (Some(Query::new(&self.venue, question)), None);
    }
}
