//! Connects a `GameScreen` to a `GameSession`: events go to the screen, and its outputs go to the server.

mod hearth_setup;

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::{Duration, Instant};

pub(crate) use hearth_setup::HearthSetup;
use protocol::{ClientMessage, ErrorCode, Failure, Length, Status};
use ratatui::Frame;

use super::game::{Context, Ending, GameScreen, Output, Sharing, Tone};
use crate::address::invite_instructions::{Invitation, SshListener};
use crate::address::{Address, Endpoint, ServerLocation, personal_link};
use crate::event::{Event, HostingInfo};
use crate::input::Gesture::{Click, RightClick};
use crate::input::{InputContext, Key, UserInput};
use crate::profile::SavedRun;
use crate::session::{GameSession, JoinTarget, SessionEvent};
use crate::settings::Settings;
use crate::settings::keymap::Command;
use crate::sound::Sound;
use crate::ui::{FAINT, Menu};

const ALIVE_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) struct LiveGameScreen {
    pub session: GameSession,
    pub target: JoinTarget,
    pub game_screen: GameScreen,
    pub settings: Settings,
    pub sounds: BTreeSet<Sound>,
    pub copied: Option<String>,
    pub hearth_setup: Option<HearthSetup>,
    /// The URL by which friends reach this machine from the internet.
    pub public_url: Option<String>,
    /// Whether to remind the player to save the link that signs them back in. Set for guests with no ssh key.
    pub offers_personal_link: bool,
    hosting: Option<HostingInfo>,
    personal_code: Option<String>,
    last_alive_at: Option<Instant>,
}

impl LiveGameScreen {
    pub(crate) fn new(session: GameSession, target: JoinTarget, settings: Settings) -> Self {
        Self {
            session,
            target,
            game_screen: GameScreen::default(),
            settings,
            sounds: BTreeSet::new(),
            copied: None,
            hearth_setup: None,
            public_url: None,
            offers_personal_link: false,
            hosting: None,
            personal_code: None,
            last_alive_at: None,
        }
    }

    pub(crate) fn handle_input(
        &mut self,
        input: &UserInput,
        guest_input: Option<InputContext>,
        now: Instant,
    ) -> Option<Ending> {
        match input {
            _ if self.session.view().is_some() => self.send_alive_if_awaited(now),
            UserInput::Key(Key::Ctrl('c')) => return Some(Ending::Quit),
            UserInput::Key(Key::Esc) | UserInput::Mouse(Click | RightClick, _) => return Some(Ending::Title),
            _ => {}
        }
        self.drive(now, |screen, cx| screen.handle_input(Context { guest_input, ..cx }, input))
            .or_else(|| self.refresh(false, now))
    }

    pub(crate) fn handle_event(&mut self, event: Event, now: Instant) -> Option<Ending> {
        let after_message = matches!(event, Event::Received(_));
        match event {
            Event::Terminate if self.session.view().is_none() => return Some(Ending::Quit),
            Event::Terminate => return self.drive(now, |screen, cx| screen.close(cx, Ending::Quit)),
            Event::Connected(_) => {}
            Event::Received(frame) => self.handle_frame(&frame, now),
            Event::Disconnected(why) => self.session.handle_disconnected(why, now),
            Event::Tick => self.session.tick(now),
            Event::Hosting(Ok(hosting)) => {
                (self.hosting, self.target.port) = (Some(hosting), Some(hosting.address.port()))
            }
            Event::Hosting(Err(why)) => {
                return Some(Ending::Rejected(Failure::new(ErrorCode::Unavailable, why)));
            }
        }
        self.refresh(after_message, now)
    }

    fn refresh(&mut self, after_message: bool, now: Instant) -> Option<Ending> {
        // Take no automatic step straight after a server message: the new view is not drawn yet.
        if !after_message {
            self.drive(now, GameScreen::advance_auto_move);
        }
        self.drive(now, |screen, cx| screen.refresh(cx, after_message));
        if let Some(cx) = Context::new(self.session.state(), &self.settings, now) {
            self.session.set_intention(self.game_screen.intention(cx), now);
        }
        let failure = self.session.failure()?;
        // A run that ended while the player was cut off is treated like one that they could not join.
        let has_missed_end = failure.code == ErrorCode::NoGame && !self.target.hello.spectate;
        self.session
            .view()
            .is_none_or(|view| has_missed_end && view.status == Status::Playing)
            .then(|| Ending::Rejected(failure.clone()))
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let cx = Context::new(self.session.state(), &self.settings, now);
        cx.and_then(|cx| self.game_screen.deadline(cx)).into_iter().chain(self.session.deadline()).min()
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, now: Instant) {
        let status = match Context::new(self.session.state(), &self.settings, now) {
            Some(cx) => return self.game_screen.draw(cx, frame),
            None if self.target.hello.claim && self.is_remote() => "Asking the party to hand your hero back…",
            None if self.session.state().disconnect_reason.is_some() => {
                "Waiting for the host to start again…"
            }
            None => "Joining…",
        };
        let area = frame.area();
        Menu::<()>::new("Torchbound").colored_text(FAINT, status).draw(frame.buffer_mut(), area);
    }

    /// Calls into the game screen and carries out its outputs. Does nothing until the first view has arrived.
    fn drive(&mut self, now: Instant, call: impl FnOnce(&mut GameScreen, Context<'_>)) -> Option<Ending> {
        let cx = Context::new(self.session.state(), &self.settings, now)?;
        self.game_screen.sharing = self.sharing();
        call(&mut self.game_screen, cx);
        for output in self.game_screen.take_outputs() {
            match output {
                Output::Act(action) => _ = self.session.send_act(action),
                Output::Send(message) => {
                    self.personal_code.take_if(|_| matches!(message, ClientMessage::PersonalLink { .. }));
                    self.session.send(&message);
                }
                Output::RequestRecord { skip } => self.session.request_record(skip),
                Output::Copy(text) => self.copied = Some(text),
                Output::Spectate(hero) => self.session.follow(hero),
                Output::Sound(sound) => _ = self.sounds.insert(sound),
                Output::SetSettings(settings) => self.settings = *settings,
                Output::SetPublicUrl(url) => self.public_url = url,
                Output::Close(ending) => return Some(ending),
            }
        }
        None
    }

    fn handle_frame(&mut self, frame: &str, now: Instant) {
        let was_joining = self.session.view().is_none();
        for event in self.session.handle_frame(frame, now) {
            match &event {
                SessionEvent::PersonalCode(code) => self.personal_code = Some(code.clone()),
                SessionEvent::Record(record) => {
                    let run = record.history.iter().find(|it| Some(&*it.card.run) == self.session.run_id());
                    self.game_screen.finished_run = run.cloned().or(self.game_screen.finished_run.take());
                }
                SessionEvent::ViewChanged { .. }
                    if self.session.view().is_some_and(|it| it.status != Status::Playing) =>
                {
                    self.session.request_record(0)
                }
                SessionEvent::ViewChanged { before: None, .. } => self
                    .session
                    .welcome()
                    .into_iter()
                    .for_each(|welcome| self.game_screen.restore(self.session.state(), welcome)),
                SessionEvent::Chat(chat) if was_joining => self.game_screen.log.add_chat(None, chat),
                _ => {}
            }
            self.drive(now, |screen, cx| screen.handle_event(cx, event));
        }
        if was_joining && self.session.me().is_some() {
            self.handle_joined();
        }
    }

    fn handle_joined(&mut self) {
        if self.offers_personal_link && !self.target.hello.spectate {
            self.session.send(&ClientMessage::PersonalLink { revoke: false });
            let menu = self.settings.keys.key_for(Command::Menu);
            let advice = format!("To keep this hero, save your personal link: {menu}, then L.");
            self.game_screen.log.add(Tone::Notable, advice);
        }
        // The hearth's own screen has the invitation.
        if self.hosting.is_some() && self.session.view().is_some_and(|view| view.depth > 0) {
            self.game_screen.offer_invite();
        }
        let wants_other_length = self.target.hello.length.as_ref().is_some_and(|id| id != Length::FULL);
        if wants_other_length && self.session.view().is_some_and(|view| view.route.length.as_str().is_empty())
        {
            self.game_screen.log.add(Tone::Notable, "This server offers no choice of length.");
        }
        if let Some(setup) = self.hearth_setup.take() {
            setup.apply(&mut self.session);
        }
    }

    /// While friends wait for this player's turn, tells the server that the player is still at the keyboard.
    fn send_alive_if_awaited(&mut self, now: Instant) {
        let game = self.session.state();
        let is_awaited = !game.is_spectator && game.hero.is_some_and(|hero| game.countdown(hero).is_some());
        if is_awaited && self.last_alive_at.is_none_or(|last| now - last >= ALIVE_INTERVAL) {
            self.last_alive_at = Some(now);
            self.session.send(&ClientMessage::Alive);
        }
    }

    /// A copy of `self.target`, updated with the game's name and invite code that the server reported.
    pub(crate) fn confirmed_target(&self) -> JoinTarget {
        let mut target = self.target.clone();
        if let Some(welcome) = self.session.welcome() {
            target.hello.game.clone_from(&welcome.game);
            target.hello.run =
                target.hello.run.or(Some(welcome.run.clone()).filter(|_| self.session.failure().is_some()));
            target.hello.invite =
                welcome.invite.clone().or(target.hello.invite).filter(|code| !code.is_empty());
        }
        target
    }

    pub(crate) fn saved_run(&self) -> Option<SavedRun> {
        let view = self.session.view().filter(|_| !self.target.hello.spectate)?;
        let JoinTarget { server, hello, port, player_id } = self.confirmed_target();
        Some(SavedRun {
            run: self.session.run_id()?.to_owned(),
            server,
            game: hello.game,
            name: hello.name,
            invite: hello.invite,
            port,
            player_id,
            depth: view.depth,
            party: view.heroes().map(|hero| hero.name.to_string()).collect(),
        })
    }

    pub(crate) fn exit_message(&self, how_to_resume: &str) -> Option<String> {
        let view = self.session.view().filter(|_| !self.target.hello.spectate)?;
        Some(match (view.status, self.session.failure()) {
            (Status::Victory, _) => "Victory. The fire is home.".into(),
            (Status::Defeat, _) => format!("The torch went out on floor {}.", view.depth),
            (_, Some(failure)) => failure.message.clone(),
            _ if view.depth == 0 => format!("Your run is saved. To go on, {how_to_resume}."),
            _ => format!("Your run is saved on floor {}. To go on, {how_to_resume}.", view.depth),
        })
    }

    pub(crate) fn sharing(&self) -> Sharing {
        let (endpoint, hello) = (self.shared_endpoint(), self.confirmed_target().hello);
        let invite =
            |endpoint| Invitation::new(endpoint, self.ssh_listener(), &hello.game, hello.invite.as_deref());
        let code = self.personal_code.as_deref();
        Sharing {
            is_remote: self.is_remote(),
            is_private: hello.invite.is_some(),
            hosted_port: self.hosting.map(|hosting| hosting.address.port()),
            public_url: self.public_url.clone(),
            invitation: endpoint.as_ref().map(invite),
            personal_link: endpoint.as_ref().zip(code).map(|(endpoint, code)| personal_link(endpoint, code)),
            player_name: hello.name,
        }
    }

    fn is_remote(&self) -> bool {
        self.target.server != ServerLocation::Local
    }

    /// The address to give to other players. `None` for a local game that is not hosted.
    fn shared_endpoint(&self) -> Option<Endpoint> {
        let (direct, public_url) = match (&self.target.server, self.hosting) {
            (ServerLocation::Local, hosting) => {
                (Endpoint::pinned(hosting?.address, hosting?.key), &self.public_url)
            }
            (ServerLocation::Remote(endpoint), _) => (endpoint.clone(), &self.session.welcome()?.public_url),
        };
        let public = public_url.as_ref().and_then(|url| url.parse::<Address>().ok());
        Some(public.map(|address| address.endpoint.with_key_if_direct(direct.key())).unwrap_or(direct))
    }

    fn ssh_listener(&self) -> Option<SshListener> {
        let Some(hosting) = self.hosting else {
            return self.session.welcome()?.ssh_port.map(|port| SshListener { port, only_at: None });
        };
        // A public URL implies a tunnel, so the IP address that ssh listens on does not limit who can join.
        let is_only_address = |ip: &IpAddr| !ip.is_unspecified() && self.public_url.is_none();
        hosting.ssh.map(|at| SshListener { port: at.port(), only_at: Some(at.ip()).filter(is_only_address) })
    }
}
