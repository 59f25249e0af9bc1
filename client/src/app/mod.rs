//! The client's top-level state machine, which switches between screens.

mod active_game;
mod double_clicks;
mod keyboard_layout;
mod local_player;
mod startup;

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use active_game::ActiveGame;
use double_clicks::DoubleClicks;
use local_player::LocalPlayer;
use protocol::{ErrorCode, Failure, Hello, text};
use ratatui::Frame;

use crate::address::{ServerLocation, parse_personal_code};
use crate::event::Event;
use crate::input::{Gesture, InputContext, Key, Point, UserInput};
use crate::io_request::{IoRequest, PlatformRequest};
use crate::profile::Profile;
use crate::screens::game::Ending;
use crate::screens::live_game::{HearthSetup, LiveGameScreen};
use crate::screens::replay::{Recording, ReplayOutcome, ReplayScreen};
use crate::screens::title::{TitleOutcome, TitleScreen};
use crate::session::{GameSession, JoinTarget};
use crate::settings::Settings;
use crate::sound::Sound;
use crate::ui;
use crate::web::WebScreen;

/// How the client ended, with a message to print on the restored terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Goodbye(Option<String>),
    Failed(String),
}

enum Screen {
    Title,
    Game(Box<ActiveGame>),
    Replay(Box<ReplayScreen>),
}

pub struct App {
    screen: Screen,
    /// Kept while other screens are shown, so that closing a replay returns to the title screen's replay
    /// list.
    title: TitleScreen,
    player: LocalPlayer,
    settings: Settings,
    practice_depth: Option<u32>,
    practice_seed: Option<String>,
    /// True if the command line named a game or a replay to open. The app then exits, instead of showing the
    /// title screen, when the server rejects the join or the replay is closed.
    skipped_title: bool,
    color_cache: RefCell<ui::ColorCache>,
    requests: VecDeque<IoRequest>,
    /// Whether the platform has been asked to look for games on the local network.
    is_browsing: bool,
    sounds: BTreeSet<Sound>,
    copied: Option<String>,
    double_clicks: DoubleClicks,
    /// Shown over the bottom row until the next key.
    layout_notice: Option<String>,
    exit: Option<Exit>,
    now: Instant,
}

impl App {
    /// `context` says what was on a browser or ssh player's screen. It is `None` in a local terminal.
    pub fn handle_input(&mut self, input: UserInput, context: Option<InputContext>, now: Instant) {
        self.now = now;
        match input {
            UserInput::Alt(key) if !self.is_typing() => {
                [Key::Esc, key]
                    .into_iter()
                    .for_each(|key| self.handle_input(UserInput::Key(key), context, now));
                return;
            }
            UserInput::Key(key) => {
                let is_unbound = !self.is_typing() && self.settings.keys.command(key).is_none();
                self.layout_notice = keyboard_layout::notice(key).filter(|_| is_unbound);
            }
            UserInput::Mouse(Gesture::Click, Point::Screen(at)) if self.double_clicks.is_second(at, now) => {
                return;
            }
            // A second click on the map is a second step or blow.
            UserInput::Mouse(Gesture::Click, point @ Point::Screen(at)) if !self.is_on_map(point) => {
                self.double_clicks.record_first(at, now)
            }
            _ => {}
        }
        self.dispatch(input, context, now);
    }

    fn is_typing(&self) -> bool {
        match &self.screen {
            Screen::Title => self.title.is_typing(),
            Screen::Game(game) => game.screen.game_screen.is_typing(),
            Screen::Replay(_) => false,
        }
    }

    fn is_on_map(&self, point: Point) -> bool {
        matches!(&self.screen, Screen::Game(game) if game.is_on_map(point))
    }

    fn dispatch(&mut self, input: UserInput, context: Option<InputContext>, now: Instant) {
        match &mut self.screen {
            _ if self.exit.is_some() => {}
            Screen::Game(game) => {
                let ending = game.handle_input(&input, context, now);
                self.after_game_update(ending);
            }
            _ if input == UserInput::Key(Key::Ctrl('c')) => self.quit(None),
            Screen::Title => {
                let outcome = self.title.handle_input(&input, &mut self.settings);
                self.after_title_update(outcome);
            }
            Screen::Replay(replay) => match replay.handle_input(&input, now) {
                ReplayOutcome::Stay => {}
                ReplayOutcome::Export { name, file } => {
                    self.requests.push_back(IoRequest::Export { name, file })
                }
                ReplayOutcome::Close if self.skipped_title => self.quit(None),
                ReplayOutcome::Close => self.screen = Screen::Title,
            },
        }
    }

    pub(crate) fn handle_event(&mut self, event: Event, now: Instant) {
        self.now = now;
        match (&mut self.screen, event) {
            (Screen::Game(game), event) => {
                let ending = game.handle_event(event, &mut self.player, now);
                self.after_game_update(ending);
            }
            (_, Event::Terminate) => self.quit(None),
            (Screen::Title, Event::Connected(verified)) => {
                self.title.handle_connected(verified, &self.player.profile());
                self.after_title_update(None);
            }
            (Screen::Title, event) => {
                let outcome = self.title.handle_event(event);
                self.after_title_update(outcome);
            }
            (Screen::Replay(replay), _) => replay.tick(now),
        }
    }

    pub(crate) fn handle_exported(&mut self, result: Result<String, String>) {
        if let Screen::Replay(replay) = &mut self.screen {
            replay.handle_exported(result);
        }
    }

    pub fn draw(&self, frame: &mut Frame<'_>) {
        if ui::begin_frame(frame) {
            match &self.screen {
                Screen::Title => self.title.draw(frame, &self.settings),
                Screen::Game(game) => game.draw(frame, self.now),
                Screen::Replay(replay) => replay.draw(frame, self.now),
            }
            self.layout_notice.iter().for_each(|notice| ui::draw_notice(frame.buffer_mut(), notice));
        }
        ui::simplify_emoji(frame.buffer_mut());
        self.settings.theme.apply(frame.buffer_mut(), &mut self.color_cache.borrow_mut());
    }

    pub(crate) fn to_web(&self) -> WebScreen {
        match &self.screen {
            Screen::Title => self.title.to_web(),
            Screen::Game(game) => game.to_web(self.now),
            Screen::Replay(replay) => replay.to_web(self.now),
        }
    }

    /// Changes the words and buttons to suit fingers, or else keys and a mouse.
    pub fn set_touch(&mut self, is_touch: bool) {
        self.settings.page.iter_mut().for_each(|page| page.is_touch = is_touch);
        if let Screen::Game(game) = &mut self.screen {
            game.screen.settings.page = self.settings.page;
        }
    }

    /// When the app next needs an [`Event::Tick`].
    pub(crate) fn deadline(&self) -> Option<Instant> {
        match &self.screen {
            Screen::Title => None,
            Screen::Game(game) => game.deadline(self.now),
            Screen::Replay(replay) => replay.deadline(self.now),
        }
    }

    pub(crate) fn poll_request(&mut self) -> Option<IoRequest> {
        self.requests.pop_front().or_else(|| {
            let should_browse = self.is_on_title_screen() && self.title.lists_nearby_games();
            let request =
                if should_browse { PlatformRequest::StartBrowsing } else { PlatformRequest::StopBrowsing };
            (std::mem::replace(&mut self.is_browsing, should_browse) != should_browse)
                .then_some(IoRequest::Platform(request))
        })
    }

    pub fn take_sounds(&mut self) -> BTreeSet<Sound> {
        std::mem::take(&mut self.sounds)
    }

    /// Text that the player has asked to put on their clipboard.
    pub fn take_copied(&mut self) -> Option<String> {
        self.copied.take()
    }

    pub(crate) fn game_screen(&self) -> Option<&LiveGameScreen> {
        if let Screen::Game(game) = &self.screen { Some(&game.screen) } else { None }
    }

    pub fn is_on_title_screen(&self) -> bool {
        matches!(self.screen, Screen::Title)
    }

    pub(crate) fn profile(&self) -> Profile {
        self.player.profile()
    }

    pub(crate) fn profile_updates(&self) -> u64 {
        self.player.updates
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    fn after_title_update(&mut self, outcome: Option<TitleOutcome>) {
        self.requests.extend(self.title.poll_request());
        match outcome {
            None => {}
            Some(TitleOutcome::Join(target)) => self.join(target),
            Some(TitleOutcome::Watch(recording)) => self.show_replay(*recording),
            Some(TitleOutcome::SignedIn(signed_in)) => {
                let saved = self.player.sign_in(&signed_in);
                self.show_title();
                match signed_in.then.filter(|_| saved.is_ok()) {
                    Some(target) => self.join(target),
                    None => self.title.show_signed_in(saved),
                }
            }
            Some(TitleOutcome::Forget(run)) => {
                self.player.hide_run(&run);
                self.show_title();
            }
            Some(TitleOutcome::RunHasEnded { run, name }) => self.player.forget_run(&run, &name),
            Some(TitleOutcome::Request(request)) => self.requests.push_back(IoRequest::Platform(request)),
            Some(TitleOutcome::Exported { run, path }) => {
                self.player.mark_exported(&run);
                self.show_title();
                self.title.show_exported(&path);
            }
            Some(TitleOutcome::Imported { run, outcome }) => {
                _ = self.player.update(&mut |profile| profile.remember_run(run.clone()));
                self.show_title();
                self.title.show_imported(run, &outcome);
            }
            Some(TitleOutcome::Reset) => self.show_title(),
            Some(TitleOutcome::Copy(text)) => self.copied = Some(text),
            Some(TitleOutcome::Quit) => self.quit(None),
        }
    }

    fn after_game_update(&mut self, ending: Option<Ending>) {
        let Screen::Game(game) = &mut self.screen else { return };
        self.requests.extend(std::iter::from_fn(|| game.screen.session.poll_request()));
        self.requests.extend(game.screen.platform_requests.drain(..).map(IoRequest::Platform));
        self.sounds.append(&mut game.screen.sounds);
        self.copied = game.screen.copied.take().or(self.copied.take());
        game.update_profile(&mut self.player);
        self.skipped_title &= !game.has_played();
        let screen = &game.screen;
        if screen.settings != self.settings {
            self.settings.clone_from(&screen.settings);
        }
        let Some(ending) = ending else { return };
        let target = screen.confirmed_target();
        match ending {
            Ending::Rejected(failure) => self.handle_rejection(target, failure),
            Ending::Rematch => {
                let length = screen.session.view().map(|view| view.route.length.as_str().to_owned());
                let length = length.filter(|id| !id.is_empty() && self.practice_depth.is_none());
                let target = target.next_run(screen.session.run_id().unwrap_or_default()).with_length(length);
                let setup = HearthSetup::for_rematch(screen.session.state());
                self.start_game(target, GameSession::waiting_for_game, setup);
            }
            Ending::WatchReplay => {
                // The server is not stopped, since a host's friends may be watching the replay too.
                let run = screen.session.run_id().unwrap_or_default().to_owned();
                self.title = TitleScreen::new(self.player.title_context());
                self.title.watch_ended_run(target, run);
                self.screen = Screen::Title;
                self.after_title_update(None);
            }
            Ending::JoinParty => self.join(target.by_name().spectating(false)),
            Ending::Join(target) => self.join(*target),
            Ending::Title => self.show_title(),
            Ending::Quit => {
                let message = screen.exit_message(
                    self.player.how_to_resume(&target.server, screen.session.state().came_by_tunnel),
                );
                self.quit(message);
            }
        }
    }

    fn handle_rejection(&mut self, target: JoinTarget, mut failure: Failure) {
        let name_taken = failure.code == ErrorCode::NameTaken;
        if name_taken {
            failure.message.extend(self.player.withheld_token_advice(&target));
        }
        let can_retry = !failure.absent.is_empty() || failure.code == ErrorCode::NeedsRewind;
        if self.skipped_title && !can_retry {
            let advice = if name_taken { " Choose another name with --name." } else { "" };
            self.exit_with(Exit::Failed(text::printable(&failure.message) + advice));
        } else {
            self.show_title();
            self.title.show_rejection(target, &failure);
            self.after_title_update(None);
        }
    }

    /// A personal code that is given as the name signs the player in first.
    pub(crate) fn join(&mut self, target: JoinTarget) {
        let Some(code) = parse_personal_code(&target.hello.name) else {
            return self.start_game(target, GameSession::new, None);
        };
        self.title.sign_in_and_join(code, target);
        self.after_title_update(None);
    }

    fn start_game(
        &mut self,
        mut target: JoinTarget,
        new_session: fn(ServerLocation, Hello) -> GameSession,
        setup: Option<HearthSetup>,
    ) {
        target.hello.hearth = true;
        target.hello.length = target.hello.length.or(self.player.default_length.clone());
        let Hello { daily, again, run, .. } = &target.hello;
        let is_first_game = self.settings.tips && !daily && again.is_none() && run.is_none();
        let first_game =
            || HearthSetup::for_first_game(&self.player.tips_seen, &target.hello).filter(|_| is_first_game);
        let setup = setup.or_else(first_game);
        if !target.hello.daily {
            (target.hello.start_depth, target.hello.seed) = (self.practice_depth, self.practice_seed.clone());
        }
        self.player.name.clone_from(&target.hello.name);
        self.requests.extend(target.port.map(IoRequest::StartHosting));
        let session = new_session(target.server.clone(), target.hello.clone());
        let mut screen = LiveGameScreen::new(session, target, self.settings.clone());
        screen.hearth_setup = setup;
        self.screen = Screen::Game(Box::new(ActiveGame::new(screen, &self.player)));
        self.title.close_pages();
        self.after_game_update(None);
    }

    fn show_replay(&mut self, recording: Recording) {
        self.screen = Screen::Replay(Box::new(ReplayScreen::new(recording, self.settings.clone(), self.now)));
    }

    fn show_title(&mut self) {
        self.requests.push_back(IoRequest::Shutdown);
        self.title = TitleScreen::new(self.player.title_context());
        (self.screen, self.skipped_title) = (Screen::Title, false);
    }

    fn quit(&mut self, message: Option<String>) {
        self.exit_with(Exit::Goodbye(message.as_deref().map(text::printable)));
    }

    fn exit_with(&mut self, exit: Exit) {
        self.requests.push_back(IoRequest::Shutdown);
        self.exit = Some(exit);
    }
}
