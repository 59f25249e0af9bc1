//! What to send a friend, and the public URL that a host can put in it.

use std::net::IpAddr;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Choice;
use crate::address::invitation::{Invitation, Reach, SshListener};
use crate::address::{Address, Endpoint, MAX_ADDRESS_LEN, ServerLocation};
use crate::input::UserInput;
use crate::screens::game::GameScreen;
use crate::ui::{FAINT, FLAME, FormWidget, Menu, Pick, TEXT, TextField};

const URL: &str = "Public URL";

impl GameScreen {
    /// None if the game is for one machine alone.
    pub(crate) fn invitation(&self) -> Option<Invitation> {
        let ssh = match self.hosting {
            Some(hosting) => {
                // A public URL means a tunnel, which may lead to any address.
                let is_sole = |ip: &IpAddr| !ip.is_unspecified() && self.public_url.is_none();
                hosting.ssh.map(|at| SshListener { port: at.port(), only_at: Some(at.ip()).filter(is_sole) })
            }
            None => self.session.welcome()?.ssh_port.map(|port| SshListener { port, only_at: None }),
        };
        let hello = self.settled_visit().hello;
        Some(Invitation::new(&self.shared_endpoint()?, ssh, &hello.game, hello.invite.as_deref()))
    }

    /// The server, by the address that is best for other machines.
    pub(super) fn shared_endpoint(&self) -> Option<Endpoint> {
        let (own, public) = match (&self.target.server, self.hosting) {
            (ServerLocation::Local, hosting) => {
                (Endpoint::pinned(hosting?.address, hosting?.key), &self.public_url)
            }
            (ServerLocation::Remote(endpoint), _) => (endpoint.clone(), &self.session.welcome()?.public_url),
        };
        let public = public.as_ref().and_then(|url| url.parse::<Address>().ok());
        Some(public.map(|address| address.endpoint.with_key_if_direct(own.key())).unwrap_or(own))
    }
}

pub(crate) fn invite(play: &GameScreen) -> Menu<Choice> {
    let menu = Menu::new("Invite a friend");
    let Some(Invitation { link, join_command, ssh_command, reach }) = play.invitation() else { return menu };
    let commands = [join_command].into_iter().chain(ssh_command).map(|command| (command, FLAME));
    let (who, remedy) = match (reach, play.hosting) {
        (Reach::Anyone, _) => ("Anyone who has the link can reach it.", "The menu shows it again."),
        (Reach::Network, Some(_)) => (
            "Only this network can reach it.",
            "For friends elsewhere, open a tunnel and give its URL, or host on a server.",
        ),
        (Reach::Machine, Some(_)) => ("Only this machine can reach it.", "No network was found."),
        (Reach::Network, None) => ("Only the server's network can reach it.", "The menu shows it again."),
        (Reach::Machine, None) => (
            "Only this machine can reach it.",
            "Put the server's own address in it, or start the server with --public-url.",
        ),
    };
    let public = if play.public_url.is_some() { "Change the public URL" } else { "Give a public URL" };
    menu.prose(vec![("Send this link. It opens in any browser:".into(), TEXT), (link, FLAME)])
        .prose([("Or, in a terminal:".into(), TEXT)].into_iter().chain(commands).collect())
        .prose(vec![(who.into(), TEXT), (remedy.into(), FAINT)])
        .choice('r', "Return to the game", Choice::Nothing)
        .choice_if(play.hosting.is_some(), 'u', public, Choice::AskPublicUrl)
}

pub(crate) struct UrlPrompt {
    rows: FormWidget,
    port: u16,
}

impl UrlPrompt {
    pub(crate) fn new(play: &GameScreen) -> Self {
        let field = TextField::new(play.public_url.as_deref().unwrap_or(""), MAX_ADDRESS_LEN);
        Self { rows: FormWidget::default().field(URL, field), port: play.target.port.unwrap_or_default() }
    }

    pub(crate) fn take(&mut self, typed: &UserInput) -> Pick<Option<String>> {
        match (self.rows.handle_input(typed), self.rows.text(URL).unwrap_or_default().trim()) {
            (Pick::Closed, _) => return Pick::Closed,
            (Pick::Undecided, _) => {}
            (Pick::Chosen(()), "") => return Pick::Chosen(None),
            (Pick::Chosen(()), text) => match Address::parse_for_browser(text) {
                Ok(address) => return Pick::Chosen(Some(address.endpoint.front_page())),
                Err(error) => self.rows.error = Some(error.to_string()),
            },
        }
        Pick::Undecided
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, within: Rect) {
        let advice = format!(
            "Where a tunnel, or your router, leads to port {} of this machine. It is remembered. Leave it empty for none.",
            self.port
        );
        self.rows.draw(frame, within, "Invite a friend", &advice);
    }
}
