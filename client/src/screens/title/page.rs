//! The kinds of page that the title screen stacks, and what a page can choose.

use ratatui::Frame;

use super::absent_heroes::AbsentHeroes;
use super::ended_run::EndedRun;
use super::game_setup_forms::{Form, FormKind};
use super::games_scores_replays::{ListKind, ServerBrowser};
use super::own_record::OwnRecord;
use super::personal_link_sign_in::{PersonalLink, SignIn};
use super::{TitleContext, logo};
use crate::address::Endpoint;
use crate::input::ClickTarget;
use crate::io_request::PlatformRequest;
use crate::profile::{Profile, SavedRun};
use crate::screens::options::OptionsScreen;
use crate::session::{JoinTarget, Query, ServerLogin};
use crate::ui::Menu;
use crate::web::{Button, Dialog};

const MENU_ROWS: u16 = 15;
const LIST_ROWS: u16 = 22;
const MIN_ROWS_FOR_LOGO: u16 = 30;

#[derive(Clone)]
pub(super) enum Choice {
    ListRuns,
    ListMovableRuns,
    Request(PlatformRequest),
    Resume(SavedRun),
    ConfirmForget(SavedRun),
    Forget(SavedRun),
    ConfirmSignIn(PersonalLink),
    SignIn(PersonalLink),
    OpenForm(FormKind),
    OpenLobby(ServerLogin),
    Rename(JoinTarget),
    Join(JoinTarget),
    JoinFromLobby(JoinTarget),
    Daily,
    Browse(ListKind),
    ListRecords,
    Record(ServerLogin),
    WatchEndedRun,
    Options,
    Back,
    Quit,
}

pub(super) enum Page {
    AbsentHeroes(Box<AbsentHeroes>),
    Menu(Menu<Choice>),
    Form(Form),
    ServerBrowser(ServerBrowser),
    Options(OptionsScreen),
    SignIn(SignIn),
    Record(Box<OwnRecord>),
    EndedRun(Box<EndedRun>),
}

impl Page {
    /// What the page is asking a server, if anything.
    pub(super) fn query(&mut self) -> Option<&mut Query> {
        match self {
            Self::ServerBrowser(list) => list.query.as_mut(),
            Self::Record(record) => record.query.as_mut(),
            Self::EndedRun(ended) => ended.query.as_mut(),
            Self::SignIn(sign_in) => Some(&mut sign_in.query),
            Self::AbsentHeroes(absent) => Some(&mut absent.query),
            Self::Menu(_) | Self::Form(_) | Self::Options(_) => None,
        }
    }

    pub(super) fn handle_connected(
        &mut self,
        verified: Option<Endpoint>,
        profile: &Profile,
        context: &TitleContext,
    ) {
        match self {
            Self::ServerBrowser(list) => list.handle_connected(verified, profile),
            Self::Record(record) => record.handle_connected(verified, profile),
            Self::EndedRun(ended) => ended.handle_connected(verified, profile),
            Self::SignIn(sign_in) => sign_in.handle_connected(verified, profile),
            Self::AbsentHeroes(absent) => absent.query.send(&context.login(), profile),
            Self::Menu(_) | Self::Form(_) | Self::Options(_) => {}
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, context: &TitleContext, ascii: bool) {
        let area = frame.area();
        let logo_over_list = context.guest_server.is_some() && area.height >= MIN_ROWS_FOR_LOGO;
        let area = match self {
            Self::ServerBrowser(_) if logo_over_list => {
                logo::draw(frame.buffer_mut(), area, ascii, LIST_ROWS)
            }
            Self::ServerBrowser(_) | Self::Options(_) | Self::Record(_) | Self::EndedRun(_) => area,
            _ => logo::draw(frame.buffer_mut(), area, ascii, MENU_ROWS),
        };
        match self {
            Self::Menu(menu) => menu.draw(frame.buffer_mut(), area),
            Self::EndedRun(ended) => ended.menu.draw(frame.buffer_mut(), area),
            Self::Form(form) => form.draw(frame, area),
            Self::ServerBrowser(list) => list.draw(frame.buffer_mut(), area),
            Self::Record(record) => record.screen.draw(frame.buffer_mut(), area),
            Self::Options(options) => options.draw(frame.buffer_mut(), area),
            Self::AbsentHeroes(_) => {}
            Self::SignIn(_) => signing_in().draw(frame.buffer_mut(), area),
        }
    }

    pub(super) fn to_web(&self) -> Option<Dialog> {
        Some(match self {
            Self::Menu(menu) => {
                let mut dialog = Dialog::from(menu);
                for (index, (row, choice)) in dialog.rows.iter_mut().zip(&menu.choices).enumerate() {
                    let is_run = matches!(choice.value, Choice::Resume(_));
                    row.button = is_run.then(|| Button::new("forget", ClickTarget::Choice(index, 0)));
                }
                dialog
            }
            Self::EndedRun(ended) => (&ended.menu).into(),
            Self::Form(form) => form.to_web(),
            Self::ServerBrowser(list) => list.to_web(),
            Self::Record(record) => record.screen.menu_on_top().into(),
            Self::Options(options) => options.menu().into(),
            Self::AbsentHeroes(_) => return None,
            Self::SignIn(_) => (&signing_in()).into(),
        })
    }
}

fn signing_in() -> Menu<()> {
    Menu::new("A personal link").text("Asking the server…")
}
