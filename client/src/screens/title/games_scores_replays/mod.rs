//! Lists a server's open games, scores and replays, each on a tab.

mod columns;
mod draw;
mod labels;
mod to_web;

use std::cell::Cell;

use protocol::{Day, Failure, Length, Listing, Question, RunCard};

use super::Choice;
use super::game_setup_forms::FormKind;
use crate::address::{Endpoint, ServerLocation};
use crate::event::Event;
use crate::input::{ClickTarget, Gesture, Key, UserInput};
use crate::profile::Profile;
use crate::screens::replay::Recording;
use crate::session::{Answer, JoinTarget, Query, SeedChoice, ServerLogin, Visibility};
use crate::ui::HitMap;

const PAGE_ROWS: usize = 10;
const WATCH_KEY: Key = Key::Char('w');

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ListKind {
    Games,
    Best,
    /// The scores of one day's daily run. `None` means today, by the server's clock.
    Daily(Option<Day>),
    Replays,
}

const TABS: [ListKind; 4] = [ListKind::Games, ListKind::Best, ListKind::Daily(None), ListKind::Replays];

#[derive(Clone, Copy)]
enum Row<'a> {
    NewGame(SeedChoice),
    Run(&'a RunCard),
}

pub(super) struct ServerBrowser {
    login: ServerLogin,
    kind: ListKind,
    /// `None` until the server has answered the first query for `kind`.
    listing: Option<Listing>,
    /// The run whose replay is fetched as soon as the list has come.
    linked_replay: Option<String>,
    today: Option<Day>,
    /// The ids of the server's lengths of run. Release 0.1.0 lists none.
    lengths: Vec<String>,
    /// The id of the length whose scores are shown.
    length: String,
    pub query: Option<Query>,
    error: Option<String>,
    cursor: usize,
    scroll: Cell<usize>,
    hit_map: HitMap,
}

impl ServerBrowser {
    pub(super) fn new(login: ServerLogin, kind: ListKind) -> Self {
        let (listing, linked_replay, today, query, error, cursor, scroll, hit_map) = Default::default();
        let (lengths, length) = (Vec::new(), Length::FULL.into());
        let mut list = Self {
            login,
            kind,
            listing,
            linked_replay,
            today,
            lengths,
            length,
            query,
            error,
            cursor,
            scroll,
            hit_map,
        };
        list.refresh();
        list
    }

    pub(super) fn for_replay(login: ServerLogin, run: String) -> Self {
        Self { linked_replay: Some(run), ..Self::new(login, ListKind::Replays) }
    }

    pub(super) fn handle_connected(&mut self, verified: Option<Endpoint>, profile: &Profile) {
        self.login.set_verified(verified);
        self.query.iter_mut().for_each(|query| query.send(&self.login, profile));
    }

    /// Returns a replay once it has downloaded. `Err` means that the lobby could not be loaded at all.
    pub(super) fn handle_event(&mut self, event: Event) -> Result<Option<Recording>, Failure> {
        let Some(result) = self.query.as_mut().and_then(|query| query.handle_event(event)) else {
            return Ok(None);
        };
        self.query = None;
        match result {
            Ok(Answer::Listing(listing)) => {
                self.lengths.clone_from(&listing.lengths);
                (self.today, self.listing) = (Some(listing.today), Some(listing));
                self.move_to(self.cursor);
                if let Some(run) = self.linked_replay.take() {
                    self.start_query(Question::Replay { run });
                }
            }
            Ok(Answer::Identity(_) | Answer::Record(_)) => {}
            Ok(Answer::ReplayFile(file)) => match Recording::open(&file) {
                Ok(recording) => return Ok(Some(recording)),
                Err(error) => self.error = Some(format!("That replay {error}.")),
            },
            Err(failure) if self.kind == ListKind::Games && self.today.is_none() => return Err(failure),
            Err(failure) => self.error = Some(failure.message),
        }
        Ok(None)
    }

    pub(super) fn handle_input(&mut self, input: &UserInput) -> Option<Choice> {
        let (gesture, target) = match *input {
            UserInput::Key(key) => return self.handle_key(key),
            UserInput::Mouse(gesture, position) => (gesture, self.hit_map.at(position)),
            UserInput::Alt(_) | UserInput::Paste(_) | UserInput::Edit { .. } => return None,
        };
        match (gesture, target) {
            (Gesture::WheelUp, _) => return self.handle_key(Key::Up),
            (Gesture::WheelDown, _) => return self.handle_key(Key::Down),
            (Gesture::RightClick, _) => return self.handle_key(Key::Esc),
            (Gesture::Click, Some(ClickTarget::Key(key))) => return self.handle_key(key),
            (Gesture::Click, Some(ClickTarget::Tab(index))) => self.switch_to(*self.tabs().get(index)?),
            (Gesture::Click, Some(ClickTarget::Choice(index, _))) => {
                self.move_to(index);
                return self.handle_key(WATCH_KEY);
            }
            (Gesture::Hover, Some(ClickTarget::Row(index))) => self.move_to(index),
            (Gesture::Click, Some(ClickTarget::Row(index))) => {
                self.move_to(index);
                return self.handle_key(Key::Enter);
            }
            _ => {}
        }
        None
    }

    fn handle_key(&mut self, key: Key) -> Option<Choice> {
        match (key, self.kind) {
            (Key::Esc, _) if self.listing.is_some() && self.query.is_some() => self.query = None,
            (Key::Esc, _) => return Some(Choice::Back),
            (Key::Enter, _) => return self.choose(),
            (Key::Up | Key::Char('k'), _) => self.move_to(self.cursor.saturating_sub(1)),
            (Key::Down | Key::Char('j'), _) => self.move_to(self.cursor + 1),
            (Key::PageUp, _) => self.move_to(self.cursor.saturating_sub(PAGE_ROWS)),
            (Key::PageDown, _) => self.move_to(self.cursor + PAGE_ROWS),
            (Key::Home, _) => self.move_to(0),
            (Key::End, _) => self.move_to(usize::MAX),
            (Key::Char('r'), _) => self.refresh(),
            (Key::Char('n'), ListKind::Games) => return self.new_game(SeedChoice::Random),
            (Key::Char('d'), ListKind::Games) => return self.new_game(SeedChoice::Daily),
            (WATCH_KEY, ListKind::Games) => {
                let Row::Run(run) = self.rows().get(self.cursor).copied()? else { return None };
                return Some(self.join(run, true));
            }
            (Key::Char('s'), kind) if self.has_boards_by_length() => {
                let next = self.lengths.iter().position(|id| *id == self.length).map_or(0, |nth| nth + 1);
                self.length = self.lengths[next % self.lengths.len()].clone();
                self.switch_to(kind);
            }
            (Key::Tab, ListKind::Games) if self.listing.is_some() => self.switch_to(ListKind::Best),
            (Key::Tab, ListKind::Best) => self.switch_to(ListKind::Daily(None)),
            (Key::Tab, ListKind::Daily(_)) => self.switch_to(ListKind::Replays),
            (Key::Tab, ListKind::Replays) => self.switch_to(self.tabs()[0]),
            (Key::Left | Key::Char('h'), ListKind::Daily(day)) => {
                self.switch_to(ListKind::Daily(Some(day.or(self.today)?.previous()?)));
            }
            (Key::Right | Key::Char('l'), ListKind::Daily(Some(day))) => {
                self.switch_to(ListKind::Daily(Some(day.next()).filter(|&next| Some(next) < self.today)));
            }
            _ => {}
        }
        None
    }

    fn choose(&mut self) -> Option<Choice> {
        match *self.rows().get(self.cursor)? {
            Row::NewGame(seed) => self.new_game(seed),
            Row::Run(run) if self.kind == ListKind::Games => Some(self.join(run, false)),
            Row::Run(run) => {
                self.start_query(Question::Replay { run: run.run.clone() });
                None
            }
        }
    }

    fn join(&self, run: &RunCard, spectate: bool) -> Choice {
        let target = JoinTarget::new_game(&self.login, &run.game, Visibility::Public).by_name();
        Choice::JoinFromLobby(target.spectating(spectate))
    }

    fn new_game(&self, seed: SeedChoice) -> Option<Choice> {
        self.rows().iter().find(|row| matches!(row, Row::NewGame(offered) if *offered == seed))?;
        let taken_names = self.listing.iter().flat_map(|it| &it.runs).map(|run| run.game.clone()).collect();
        let (login, lengths) = (self.login.clone(), self.lengths.clone());
        Some(Choice::OpenForm(FormKind::NewGame { login, seed, taken_names, lengths }))
    }

    /// The local server has no Games tab, because its games are listed under Continue.
    fn tabs(&self) -> &'static [ListKind] {
        if self.login.server == ServerLocation::Local { &TABS[1..] } else { &TABS }
    }

    fn has_boards_by_length(&self) -> bool {
        matches!(self.kind, ListKind::Best | ListKind::Daily(_)) && self.lengths.len() > 1
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let Some(listing) = &self.listing else { return Vec::new() };
        let may_create = self.kind == ListKind::Games && listing.may_create;
        let offers = [
            may_create.then_some(SeedChoice::Random),
            (may_create && listing.has_daily).then_some(SeedChoice::Daily),
        ];
        offers.into_iter().flatten().map(Row::NewGame).chain(listing.runs.iter().map(Row::Run)).collect()
    }

    fn move_to(&mut self, row: usize) {
        let row = row.min(self.rows().len().saturating_sub(1));
        if std::mem::replace(&mut self.cursor, row) != row {
            self.error = None;
        }
    }

    fn switch_to(&mut self, kind: ListKind) {
        (self.kind, self.listing, self.cursor) = (kind, None, 0);
        self.refresh();
    }

    fn refresh(&mut self) {
        self.start_query(match self.kind {
            ListKind::Games => Question::Games,
            ListKind::Best => Question::Scores,
            ListKind::Daily(day) => Question::Daily { day },
            ListKind::Replays => Question::Replays,
        });
    }

    fn start_query(&mut self, question: Question) {
        let mut query = Query::new(&self.login, question);
        query.ask.length =
            (self.has_boards_by_length() && self.length != Length::FULL).then(|| self.length.clone());
        (self.query, self.error) = (Some(query), None);
    }
}
