use crate::address::ServerLocation;
use crate::profile::SavedRun;
use crate::session::ServerLogin;

/// What the title screen knows of the player.
#[derive(Clone)]
pub(crate) struct TitleContext {
    pub name: String,
    pub runs: Vec<SavedRun>,
    pub servers: Vec<ServerLocation>,
    pub guest_server: Option<GuestServer>,
}

impl TitleContext {
    pub(super) fn needs_password(&self) -> bool {
        self.guest_server.as_ref().is_some_and(|guest_server| guest_server.needs_password)
    }

    /// Whose scores and replays the main menu leads to.
    pub(super) fn login(&self) -> ServerLogin {
        let (place, password) =
            self.guest_server.clone().map_or((ServerLocation::Local, None), |it| (it.server, it.password));
        ServerLogin { server: place, name: self.name.clone(), password }
    }
}

/// The server that a guest's client runs in.
#[derive(Clone)]
pub(crate) struct GuestServer {
    pub server: ServerLocation,
    pub front_end: FrontEnd,
    pub needs_password: bool,
    /// As the guest last gave it.
    pub password: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrontEnd {
    Browser,
    SshWithKey,
    SshWithoutKey,
}
