use super::{Intent, MenuId};
use crate::address::invite_instructions::{Invitation, Reach};
use crate::ui::{FAINT, FLAME, HARM, Menu, TEXT};

/// Where the game runs, and how other players can reach it.
#[derive(Default)]
pub(crate) struct Sharing {
    pub is_remote: bool,
    pub is_private: bool,
    pub hosted_port: Option<u16>,
    pub public_url: Option<String>,
    pub invitation: Option<Invitation>,
    /// The URL that lets this player resume their hero on another device. `None` until the server sends it.
    pub personal_link: Option<String>,
    pub player_name: String,
}

impl Sharing {
    pub(super) fn invite_menu(&self) -> Menu<Intent> {
        let menu = Menu::new("Invite a friend");
        let Some(Invitation { link, join_command, ssh_command, reach }) = &self.invitation else {
            return menu;
        };
        let commands = [join_command].into_iter().chain(ssh_command).map(|command| (command.clone(), FLAME));
        let (who, remedy) = self.reach_in_words(*reach);
        let set_url = if self.public_url.is_some() { "Change the public URL" } else { "Give a public URL" };
        menu.prose(vec![("Send this link. It opens in any browser:".into(), TEXT), (link.clone(), FLAME)])
            .prose([("Or, in a terminal:".into(), TEXT)].into_iter().chain(commands).collect())
            .prose(vec![(who.into(), TEXT), (remedy.into(), FAINT)])
            .choice('r', "Return to the game", Intent::Nothing)
            .choice('c', "Copy the link", Intent::Copy(link.clone()))
            .choice_if(self.hosted_port.is_some(), 'u', set_url, Intent::OpenUrlPrompt)
    }

    /// Who can use the invitation, and what to do about it.
    pub(crate) fn reach_in_words(&self, reach: Reach) -> (&'static str, &'static str) {
        match (reach, self.hosted_port) {
            (Reach::Anyone, _) => ("Anyone who has the link can reach it.", "The menu shows it again."),
            (Reach::Network, Some(_)) => (
                "Only this network can reach it.",
                "Friends elsewhere need a public URL that leads here, or a game on a server.",
            ),
            (Reach::Machine, Some(_)) => ("Only this machine can reach it.", "No network was found."),
            (Reach::Network, None) => ("Only the server's network can reach it.", "The menu shows it again."),
            (Reach::Machine, None) => (
                "Only this machine can reach it.",
                "Put the server's own address in it, or start the server with --public-url.",
            ),
        }
    }

    pub(super) fn personal_link_menu(&self) -> Menu<Intent> {
        let name = &self.player_name;
        let advice = format!(
            "Save it somewhere safe. It brings every hero of {name}'s on this server to any browser or terminal:"
        );
        Menu::new("Your personal link")
            .prose(vec![(advice, TEXT), (self.personal_link.clone().unwrap_or_default(), FLAME)])
            .colored_text(HARM, "It is not an invitation. Whoever has it can play as you.")
            .choice('r', "Return to the game", Intent::Nothing)
            .choice('x', "Revoke it, and make a new one", Intent::Menu(MenuId::ConfirmRevoke))
    }
}

pub(super) fn confirm_revoke() -> Menu<Intent> {
    Menu::new("Revoke your personal link?")
        .text("It stops working, and every other browser or terminal that came by it loses your heroes.")
        .colored_text(FAINT, "You keep them here, and where you first played.")
        .choice('n', "No", Intent::Nothing)
        .choice('y', "Yes, revoke it", Intent::RequestPersonalLink { revoke: true })
}
