use crate::address::ServerLocation;
use crate::profile::SavedRun;
use crate::session::ServerLogin;

/// What the title screen knows of the player.
#[derive(Clone)]
pub(crate) struct Known {
    pub name: String,
    pub runs: Vec<SavedRun>,
    pub servers: Vec<ServerLocation>,
    pub lodging: Option<GuestServer>,
}

impl Known {
    pub(super) fn needs_password(&self) -> bool {
        self.lodging.as_ref().is_some_and(|lodging| lodging.needs_password)
    }

    /// Whose scores and replays the main menu leads to.
    pub(super) fn venue(&self) -> ServerLogin {
        let (place, password) =
            self.lodging.clone().map_or((ServerLocation::Local, None), |it| (it.server, it.password));
        ServerLogin { server: place, name: self.name.clone(), password }
    }
}

/// The server that a guest's client runs in.
#[derive(Clone)]
pub(crate) struct GuestServer {
    pub server: ServerLocation,
    pub front: FrontEnd,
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
