//! Key sequences for the client's menus.

use super::pty::Pty;

impl Pty {
    #[track_caller]
    pub(crate) fn continue_latest(&mut self) -> &mut Self {
        self.wait_for("Continue").send("c").wait_for("off this list").send("\r")
    }

    /// From the title screen, starts a solo run and pauses it. Tests recognise the run by "Paused by NAME".
    #[track_caller]
    pub(crate) fn start_paused_run(&mut self, name: &str) -> &mut Self {
        self.wait_for("Play alone").send("p").wait_for("Your name").send(&format!("{name}\r"));
        self.wait_for("choose your class").send("\x1b").wait_for("move, attack");
        self.send("P").wait_for(&format!("Paused by {name}"))
    }

    #[track_caller]
    pub(crate) fn quit(&mut self) -> &mut Self {
        assert!(self.send("Q").wait_for("Quit?").send("y").wait_for_exit().success(), "{}", self.text());
        self
    }

    #[track_caller]
    pub(crate) fn open_invitation(&mut self) -> &mut Self {
        self.send("\x1b").wait_for("Invite a friend").send("i")
    }

    /// Quits and confirms, without waiting for the "Quit?" prompt to be drawn.
    #[track_caller]
    pub(crate) fn quit_at_once(&mut self) {
        self.send("Qy").wait_for_exit();
    }
}
