//! Connects a `GameScreen` to a `GameSession`: events go to the screen, and its outputs go to the server.

mod hearth_setup;
mod links;

use std::collections::BTreeSet;

use std::time::{Duration, Instant};

pub(crate) use hearth_setup::HearthSetup;
pub(crate) use links::HostPrefs;
use links::Links;
use protocol::{ClientMessage, ErrorCode, Failure, Length, Status};
use ratatui::Frame;

use super::game::{Context, Ending, GameScreen, Output, Sharing, Tone};
use crate::address::invite_instructions::Reach;
use crate::address::{Address, ServerLocation};
use crate::event::{Event, PlatformEvent};
use crate::input::Gesture::{Click, RightClick};
use crate::input::{InputContext, Key, UserInput};
use crate::io_request::PlatformRequest;
use crate::profile::SavedRun;
use crate::session::{GameSession, JoinTarget, SessionEvent};
use crate::settings::Settings;
use crate::web::{Dialog, WebScreen};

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
    pub links: Links,
    pub platform_requests: Vec<PlatformRequest>,
    /// Whether to remind the player to save the link that signs them back in. Set for guests with no ssh key.
    pub offers_personal_link: bool,
    /// Whether `saved_run` may have changed since the profile was last updated.
    pub saved_run_is_stale: bool,
    sharing_is_stale: bool,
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
            links: Links::default(),
            platform_requests: Vec::new(),
            offers_personal_link: false,
            saved_run_is_stale: true,
            sharing_is_stale: true,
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
            UserInput::Paste(text)
                if guest_input.is_none()
                    && input.is_pasted_link()
                    && let Some(target) = self.new_link(text) =>
            {
                return Some(Ending::Join(Box::new(target)));
            }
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
        if !after_message {
            self.mark_details_stale();
        }
        match event {
            Event::Terminate if self.session.view().is_none() => return Some(Ending::Quit),
            Event::Terminate => return self.drive(now, |screen, cx| screen.close(cx, Ending::Quit)),
            Event::Connected(_) => {}
            Event::Received(frame) => self.handle_frame(&frame, now),
            Event::Disconnected(why) => self.session.handle_disconnected(why, now),
            Event::Tick => self.session.tick(now),
            Event::Hosting(Ok(hosting)) => {
                (self.target.port, self.links.hosting) = (Some(hosting.address.port()), Some(hosting))
            }
            Event::Platform(event) => self.handle_platform_event(event, now),
            Event::Hosting(Err(why)) => {
                return Some(Ending::Rejected(Failure::new(ErrorCode::Unavailable, why)));
            }
        }
        self.refresh(after_message, now)
    }

    fn handle_platform_event(&mut self, event: PlatformEvent, now: Instant) {
        match event {
            PlatformEvent::Tunnel(status) => self.links.tunnel = status,
            PlatformEvent::UrlChecked { url, result } => {
                self.links.url_test = Some((url, result.map_or_else(Reach::Failed, |()| Reach::CameBack)))
            }
            _ => {}
        }
        self.drive(now, GameScreen::rebuild_menu);
    }

    fn request(&mut self, request: PlatformRequest) {
        match &request {
            PlatformRequest::OpenTunnel => {
                self.links.prefs.accepted_tunnel =
                    self.links.hosting.as_ref().and_then(|it| it.tunnel_service.clone())
            }
            PlatformRequest::CheckUrl(url) => self.links.url_test = Some((url.clone(), Reach::Testing)),
            _ => {}
        }
        self.sharing_is_stale = true;
        self.platform_requests.push(request);
    }

    /// While the connection is down, a pasted link is the host's new one, or the new host's.
    fn new_link(&self, text: &str) -> Option<JoinTarget> {
        let is_down = self.session.state().disconnect_reason.is_some() && !self.game_screen.is_typing();
        let address =
            text.parse::<Address>().ok().filter(|address| is_down && address.personal_code.is_none())?;
        let (hello, is_invitation) = (self.confirmed_target().hello, address.game.is_some());
        // The password is left out, since the link may be for another server.
        let target = JoinTarget::remote(address, &hello.name, (!is_invitation).then_some(hello.game), None);
        Some(target.by_name().spectating(hello.spectate))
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
        let area = frame.area();
        match Context::new(self.session.state(), &self.settings, now) {
            Some(cx) => self.game_screen.draw(cx, frame),
            None => self.joining_notice().draw(frame.buffer_mut(), area),
        }
    }

    pub(crate) fn to_web(&self, now: Instant) -> WebScreen {
        match Context::new(self.session.state(), &self.settings, now) {
            Some(cx) => self.game_screen.to_web(cx),
            None => Dialog::from(&self.joining_notice()).into(),
        }
    }

    fn joining_notice(&self) -> Menu<()> {
        let status = match &self.target.hello {
            hello if hello.apply => "Asking the party to let you in…",
            hello if hello.claim && self.is_remote() => "Asking the party to hand your hero back…",
            _ if self.session.state().disconnect_reason.is_some() => "Waiting for the host to start again…",
            _ => "Joining…",
        };
        Menu::new("Torchbound").colored_text(FAINT, status)
    }

    /// Calls into the game screen and carries out its outputs. Does nothing until the first view has arrived.
    fn drive(&mut self, now: Instant, call: impl FnOnce(&mut GameScreen, Context<'_>)) -> Option<Ending> {
        let cx = Context::new(self.session.state(), &self.settings, now)?;
        if std::mem::take(&mut self.sharing_is_stale) {
            self.game_screen.sharing = self.sharing();
        }
        call(&mut self.game_screen, cx);
        for output in self.game_screen.take_outputs() {
            self.sharing_is_stale |= !matches!(output, Output::Act(_) | Output::Sound(_));
            match output {
                Output::Act(action) => _ = self.session.send_act(action),
                Output::Send(message) => {
                    self.links
                        .personal_code
                        .take_if(|_| matches!(message, ClientMessage::PersonalLink { .. }));
                    self.session.send(&message);
                }
                Output::RequestRecord { skip } => self.session.request_record(skip),
                Output::Copy(text) => self.copied = Some(text),
                Output::Spectate(hero) => self.session.follow(hero),
                Output::Sound(sound) => _ = self.sounds.insert(sound),
                Output::SetSettings(settings) => self.settings = *settings,
                Output::SetPublicUrl(url) => self.links.prefs.public_url = url,
                Output::Platform(request) => self.request(request),
                Output::Close(ending) => return Some(ending),
            }
        }
        None
    }

    fn handle_frame(&mut self, frame: &str, now: Instant) {
        let was_joining = self.session.view().is_none();
        let events = self.session.handle_frame(frame, now);
        if !self.is_ordinary_step(events.first()) {
            self.mark_details_stale();
        }
        for event in events {
            match &event {
                SessionEvent::PersonalCode(code) => self.links.personal_code = Some(code.clone()),
                SessionEvent::Record(record) => {
                    let run = record.history.iter().find(|it| Some(&*it.card.run) == self.session.run_id());
                    self.game_screen.finished_run = run.cloned().or(self.game_screen.finished_run.take());
                }
                SessionEvent::ViewChanged { before, .. } => {
                    if let Some(welcome) = self.session.welcome().filter(|_| before.is_none()) {
                        self.game_screen.restore(self.session.state(), welcome);
                    }
                    if self.session.view().is_some_and(|it| it.status != Status::Playing) {
                        self.session.request_record(0);
                    }
                }
                SessionEvent::Chat(chat) if was_joining => self.game_screen.log.add_chat(None, chat),
                _ => {}
            }
            self.drive(now, |screen, cx| screen.handle_event(cx, event));
        }
        if was_joining && self.session.me().is_some() {
            self.handle_joined(now);
        }
    }

    /// Whether a message only moved the game on, with the same heroes on the same floor.
    fn is_ordinary_step(&self, first_event: Option<&SessionEvent>) -> bool {
        let (Some(SessionEvent::ViewChanged { before: Some(before), .. }), Some(view)) =
            (first_event, self.session.view())
        else {
            return false;
        };
        (before.status, before.depth) == (view.status, view.depth)
            && before.heroes().map(|hero| hero.id).eq(view.heroes().map(|hero| hero.id))
    }

    fn mark_details_stale(&mut self) {
        (self.sharing_is_stale, self.saved_run_is_stale) = (true, true);
    }

    fn handle_joined(&mut self, now: Instant) {
        if self.offers_personal_link && !self.target.hello.spectate {
            let secret = if self.session.state().came_by_tunnel { "code" } else { "link" };
            self.session.send(&ClientMessage::PersonalLink { revoke: false });
            self.drive(now, |screen, cx| {
                let advice = format!(
                    "To keep this hero, save your personal {secret}: {}.",
                    screen.keys_to_menu_choice(cx, 'L')
                );
                screen.log.add(Tone::Notable, advice);
            });
        }
        if self.links.hosting.is_some() {
            let hello = self.confirmed_target().hello;
            self.request(PlatformRequest::Advertise { game: hello.game, host: hello.name });
        }
        // The hearth's own screen has the invitation.
        if self.links.hosting.is_some() && self.session.view().is_some_and(|view| view.depth > 0) {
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

    /// A copy of `self.target`, updated with the address, game's name and invite code that the server reported.
    pub(crate) fn confirmed_target(&self) -> JoinTarget {
        let mut target = self.target.clone();
        target.server.clone_from(&self.session.server);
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
            is_exported: false,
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
        self.links.sharing(&self.session, self.confirmed_target())
    }

    fn is_remote(&self) -> bool {
        self.target.server != ServerLocation::Local
    }
}
