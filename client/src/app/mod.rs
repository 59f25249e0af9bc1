//! The whole client as a model: which screen is up, and how one leads to the next.

mod remembering;

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use protocol::{ErrorCode, Failure, Hello, RunCard, text};
use ratatui::Frame;

use crate::address::{Address, Endpoint, ServerLocation};
use crate::event::{Effect, Event};
use crate::input::{InputContext, Key, UserInput};
use crate::profile::{Profile, ProfileError, ProfileFile, ProfileStore, SavedRun};
use crate::screens::cutscene::Cutscenes;
use crate::screens::game::{Ending, GameScreen, Rematch};
use crate::screens::replay;
use crate::screens::replay::{Recording, Viewer};
use crate::screens::title::{FrontEnd, GuestServer};
use crate::screens::title::{Known, Outcome, PersonalLink, Title};
use crate::session::{GameSession, JoinTarget, ServerLogin, SessionCommand};
use crate::settings::Settings;
use crate::sound::Sound;
use crate::ui;

/// How the client ended, with a sentence to leave on the terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Goodbye(Option<String>),
    Failed(String),
}

enum Screen {
    Title(Box<Title>),
    Game(Box<GameScreen>),
    /// With the screen that it was chosen on, if there was one.
    Replay(Box<Viewer>, Option<Box<Title>>),
}

pub struct App {
    screen: Screen,
    story: Cutscenes,
    /// New runs are practice, and start on this floor.
    start_depth: Option<u32>,
    /// New runs are in this dungeon, and unranked.
    seed: Option<String>,
    profiles: Box<dyn ProfileStore>,
    /// The run as the profile last heard of it.
    remembered: Option<SavedRun>,
    /// The runs that this machine's own store had at the start, whether or not the profile knows them.
    stored_runs: Vec<SavedRun>,
    default_name: String,
    tips_seen: BTreeSet<String>,
    /// Started by `join`, so that failing to get in ends the program.
    sent_here: bool,
    settings: Settings,
    converted: RefCell<ui::ColorCache>,
    effects: VecDeque<Effect>,
    sounds: BTreeSet<Sound>,
    lodging: Option<GuestServer>,
    public_url: Option<String>,
    exit: Option<Exit>,
    now: Instant,
}

impl App {
    /// `login` is the name to offer someone who has never given one.
    pub fn new(profiles: ProfileFile, settings: Settings, login: &str) -> Result<Self, ProfileError> {
        Self::with_store(Box::new(profiles), settings, login)
    }

    pub(crate) fn with_store(
        profiles: Box<dyn ProfileStore>,
        settings: Settings,
        login: &str,
    ) -> Result<Self, ProfileError> {
        let profile = profiles.load()?;
        let default_name =
            profile.name.unwrap_or_else(|| text::player_name(login).unwrap_or("Hero").to_owned());
        let known =
            Known { name: default_name.clone(), runs: profile.runs, servers: profile.servers, lodging: None };
        Ok(Self {
            screen: Screen::Title(Box::new(Title::new(known))),
            story: Cutscenes::default(),
            start_depth: None,
            seed: None,
            profiles,
            remembered: None,
            stored_runs: Vec::new(),
            default_name,
            tips_seen: profile.tips_seen,
            sent_here: false,
            settings,
            converted: RefCell::default(),
            effects: VecDeque::new(),
            sounds: BTreeSet::new(),
            lodging: None,
            public_url: profile.public_url,
            exit: None,
            now: Instant::now(),
        })
    }

    pub fn default_name(&self) -> &str {
        &self.default_name
    }

    /// The servers that the player knows by a certificate from an authority.
    pub fn ca_certified_servers(&self) -> Vec<Endpoint> {
        self.profile().certified().cloned().collect()
    }

    pub fn set_practice(&mut self, start_depth: Option<u32>, seed: Option<String>) {
        (self.start_depth, self.seed) = (start_depth, seed);
    }

    /// Offers these under Continue too, so that a restored store needs no profile.
    pub fn offer_stored_runs(&mut self, private_runs: &[RunCard]) {
        self.stored_runs = private_runs.iter().filter_map(SavedRun::found_at_home).collect();
        self.screen = Screen::Title(Box::new(self.title()));
    }

    /// Opens on the question whether this personal link is the player's own. Other addresses do nothing.
    pub fn open_personal_link(&mut self, address: Address, password: Option<String>) {
        if let (Screen::Title(title), Some(code)) = (&mut self.screen, address.personal_code) {
            let venue = ServerLogin {
                server: ServerLocation::Remote(address.endpoint),
                name: self.default_name.clone(),
                password,
            };
            title.offer_sign_in(PersonalLink { venue, code });
        }
    }

    /// Skips the title screen.
    pub fn join_directly(&mut self, visit: JoinTarget) {
        self.sent_here = true;
        self.start(visit, GameSession::new);
    }

    /// Skips the title screen, and ends with the replay.
    pub fn watch_replay(&mut self, recording: Recording) {
        self.screen = Screen::Replay(Box::new(Viewer::new(recording, self.settings.clone(), self.now)), None);
    }

    /// Opens on the list of the runs that were played on this machine.
    pub fn browse_replays(&mut self) {
        if let Screen::Title(title) = &mut self.screen {
            title.show_replays();
        }
        self.follow_title(None);
    }

    /// Makes this a guest's client, which opens on the form for this visit, or else on the lobby.
    pub(crate) fn lodge(&mut self, lodging: GuestServer, visit: Option<JoinTarget>) {
        (self.default_name, self.lodging) = (self.profile().name.unwrap_or_default(), Some(lodging));
        let mut title = Box::new(self.title());
        title.greet(visit);
        self.screen = Screen::Title(title);
        self.follow_title(None);
    }

    /// Goes back into a game, with the title screen to fall back on.
    pub(crate) fn resume(&mut self, visit: JoinTarget) {
        self.start(visit, GameSession::new);
    }

    pub(crate) fn update_late(&mut self, typed: UserInput, moment: InputContext, now: Instant) {
        let note = |app: &mut Self, moment| {
            if let Screen::Game(play) = &mut app.screen {
                play.hindsight.moment = moment;
            }
        };
        note(self, Some(moment));
        self.update(Event::Input(typed), now);
        note(self, None);
    }

    pub(crate) fn update(&mut self, event: Event, now: Instant) {
        self.now = now;
        match (&mut self.screen, event) {
            (
                Screen::Title(_) | Screen::Replay(..),
                Event::Terminate | Event::Input(UserInput::Key(Key::Ctrl('c'))),
            ) => self.quit(None),
            (Screen::Title(title), Event::Connected(proved)) => {
                title.connected(proved, &self.profiles.load().unwrap_or_default());
                self.follow_title(None);
            }
            (Screen::Game(_), Event::Connected(proved)) => {
                let failure = self
                    .say_hello(proved)
                    .err()
                    .map(|error| Failure::new(ErrorCode::Unavailable, error.to_string()));
                self.follow_play(failure.map(Ending::TurnedAway));
            }
            (Screen::Title(title), event) => {
                let outcome = title.update(event, &mut self.settings);
                self.follow_title(outcome);
            }
            (Screen::Replay(viewer, title), Event::Input(typed)) => match viewer.take(&typed, now) {
                replay::Outcome::Stay => {}
                replay::Outcome::Export { name, file } => {
                    self.effects.push_back(Effect::Export { name, file })
                }
                replay::Outcome::Close => match title.take() {
                    Some(title) => self.screen = Screen::Title(title),
                    None => self.quit(None),
                },
            },
            (Screen::Replay(viewer, _), _) => viewer.wake(now),
            (Screen::Game(play), event) => {
                let watching = matches!(&event, Event::Input(typed) if self.story.handle_input(typed, now));
                let ending = if watching { None } else { play.update(event, now) };
                // A scene would swallow the rest of the sentence.
                if !play.is_chatting() {
                    self.story.update(&play.session, now);
                }
                self.sounds.extend(self.story.is_typing(now).then_some(Sound::Typewriter));
                self.follow_play(ending);
            }
        }
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>) {
        if ui::begin_frame(frame) {
            match &self.screen {
                Screen::Title(title) => title.draw(frame, &self.settings),
                Screen::Replay(viewer, _) => viewer.draw(frame, self.now),
                Screen::Game(play)
                    if self.story.draw(frame, &play.session, self.settings.theme, self.now) => {}
                Screen::Game(play) => play.draw(frame, self.now),
            }
        }
        self.settings.theme.apply(frame.buffer_mut(), &mut self.converted.borrow_mut());
    }

    pub(crate) fn poll_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub(crate) fn take_sounds(&mut self) -> BTreeSet<Sound> {
        std::mem::take(&mut self.sounds)
    }

    pub(crate) fn play(&self) -> Option<&GameScreen> {
        if let Screen::Game(play) = &self.screen { Some(play) } else { None }
    }

    pub(crate) fn is_at_the_title(&self) -> bool {
        matches!(self.screen, Screen::Title(_))
    }

    pub(crate) fn profile(&self) -> Profile {
        self.profiles.load().unwrap_or_default()
    }

    /// The front end keeps them, if they change.
    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        match &self.screen {
            Screen::Title(_) => None,
            Screen::Game(play) => {
                play.deadline(self.now).into_iter().chain(self.story.deadline(self.now)).min()
            }
            Screen::Replay(viewer, _) => viewer.deadline(self.now),
        }
    }

    /// Takes what came of [`Effect::Export`].
    pub(crate) fn exported(&mut self, result: Result<String, String>) {
        if let Screen::Replay(viewer, _) = &mut self.screen {
            viewer.exported(result);
        }
    }

    pub(crate) fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    fn follow_title(&mut self, outcome: Option<Outcome>) {
        let Screen::Title(title) = &mut self.screen else { return };
        self.effects.extend(title.poll());
        match outcome {
            None => {}
            Some(Outcome::Go(visit)) => self.start(*visit, GameSession::new),
            Some(Outcome::SignedIn(signed_in)) => self.sign_in(*signed_in),
            Some(Outcome::Watch(recording)) => {
                let viewer = Box::new(Viewer::new(*recording, self.settings.clone(), self.now));
                let before = std::mem::replace(&mut self.screen, Screen::Replay(viewer, None));
                if let (Screen::Title(title), Screen::Replay(_, behind)) = (before, &mut self.screen) {
                    *behind = Some(title);
                }
            }
            Some(Outcome::Forget(run)) => {
                self.change_profile(|profile| {
                    profile.forget(&run.run, &run.name);
                    profile
                        .hidden_runs
                        .extend((run.server == ServerLocation::Local).then(|| run.run.clone()));
                });
                self.show_title();
            }
            Some(Outcome::Quit) => self.quit(None),
        }
    }

    fn start(&mut self, mut visit: JoinTarget, session: fn(Hello) -> GameSession) {
        self.remembered = None;
        (visit.hello.hearth, self.story) = (true, Cutscenes::default());
        if !visit.hello.daily {
            (visit.hello.start_depth, visit.hello.seed) = (self.start_depth, self.seed.clone());
        }
        self.default_name.clone_from(&visit.hello.name);
        self.effects.extend(visit.port.map(Effect::OpenToFriends));
        let mut play = GameScreen::new(session(visit.hello.clone()), visit, self.settings.clone());
        (play.tips_seen, play.public_url) = (self.tips_seen.clone(), self.public_url.clone());
        play.offers_personal_link = self.lodging.as_ref().is_some_and(|it| it.front != FrontEnd::SshWithKey);
        self.screen = Screen::Game(Box::new(play));
        self.follow_play(None);
    }

    fn follow_play(&mut self, ending: Option<Ending>) {
        let Screen::Game(play) = &mut self.screen else { return };
        while let Some(command) = play.session.poll_command() {
            self.effects.push_back(match command {
                SessionCommand::Connect => Effect::Connect(play.target.server.clone()),
                SessionCommand::Send(frame) => Effect::Send(frame),
                SessionCommand::Disconnect => Effect::Disconnect,
            });
        }
        self.sounds.append(&mut play.sounds);
        if play.settings != self.settings {
            self.settings.clone_from(&play.settings);
        }
        let way_back = match play.target.server {
            _ if self.lodging.is_some() => "come back the same way",
            // Its --ssh and --content are not kept with the run.
            ServerLocation::Local => "run the same command and choose Continue",
            ServerLocation::Remote(_) => "run torchbound and choose Continue",
        };
        let run = play.session.run_id().unwrap_or_default().to_owned();
        let (visit, parting_words, rematch) = match &ending {
            Some(_) => (play.settled_visit(), play.parting_words(way_back), Rematch::of(play)),
            None => return self.keep_profile_current(),
        };
        self.keep_profile_current();
        match ending {
            Some(Ending::TurnedAway(failure)) => self.turned_away(visit, failure),
            Some(Ending::Again) => {
                self.start(visit.again(&run), GameSession::waiting_for_game);
                if let Screen::Game(play) = &mut self.screen {
                    play.rematch = rematch;
                }
            }
            Some(Ending::TakePart) => self.start(visit.by_name().spectating(false), GameSession::new),
            Some(Ending::Title) => self.show_title(),
            Some(Ending::Quit) | None => self.quit(parting_words),
        }
    }

    fn turned_away(&mut self, visit: JoinTarget, mut failure: Failure) {
        if let (ServerLocation::Remote(endpoint), ErrorCode::NameTaken) = (&visit.server, failure.code)
            && self.profile().withholds_token(&visit.server, &visit.hello.name)
        {
            let encrypted = endpoint.bare_address();
            failure.message += &format!(
                " If that is you, choose Continue or join {encrypted}: this way is not encrypted, so your token was not sent."
            );
        }
        let has_remedy = !failure.absent.is_empty() || failure.code == ErrorCode::NeedsRewind;
        if self.sent_here && !has_remedy {
            self.effects.push_back(Effect::Finish);
            let remedy =
                if failure.code == ErrorCode::NameTaken { " Choose another name with --name." } else { "" };
            self.exit = Some(Exit::Failed(text::printable(&failure.message) + remedy));
            return;
        }
        self.show_title();
        if let Screen::Title(title) = &mut self.screen {
            title.turned_away(visit, &failure);
        }
    }

    fn show_title(&mut self) {
        self.effects.push_back(Effect::Finish);
        (self.remembered, self.sent_here) = (None, false);
        self.screen = Screen::Title(Box::new(self.title()));
    }

    fn title(&self) -> Title {
        let mut profile = self.profile();
        let is_listed = |run: &SavedRun| {
            profile.hidden_runs.contains(&run.run) || profile.runs.iter().any(|it| it.run == run.run)
        };
        let unlisted: Vec<_> = self.stored_runs.iter().filter(|run| !is_listed(run)).cloned().collect();
        profile.runs.extend(unlisted);
        let lodging =
            self.lodging.clone().map(|it| GuestServer { password: profile.password_for(&it.server), ..it });
        Title::new(Known {
            name: self.default_name.clone(),
            runs: profile.runs,
            servers: profile.servers,
            lodging,
        })
    }

    fn quit(&mut self, words: Option<String>) {
        self.effects.push_back(Effect::Finish);
        self.exit = Some(Exit::Goodbye(words.map(|words| text::printable(&words))));
    }
}
