use protocol::{Action, ClientMessage, Id, Kind, Pos};
use tactics::AutoMoveKind;

use super::Ending;
use super::aiming::Aiming;
use crate::input::Key;
use crate::io_request::PlatformRequest;
use crate::settings::Settings;
use crate::settings::keymap::Command;

/// What a key, a click or a menu choice asks the game screen to do.
#[derive(Clone, PartialEq)]
pub(crate) enum Intent {
    Nothing,
    Key(Key),
    Command(Command),
    UnboundKey,
    Click(Pos),
    Act(Action),
    /// Votes for this way, if one is given, and then takes the stairs.
    VoteAndDescend(Option<Kind>),
    AutoMove(AutoMoveKind),
    WarnOfStep(StepWarning),
    /// Tells the player why the input did nothing.
    Explain(&'static str),
    Send(ClientMessage),
    /// Starts the patience clocks of the friends whom the hero waits for. An auto-move goes on.
    Hurry,
    SendAndQuit(ClientMessage),
    Close(Ending),
    Menu(MenuId),
    ShowHearth(bool),
    StartDiagonal,
    Look,
    /// Describes the item or the ability that a command would use.
    Inspect(Command),
    Aim(Aiming),
    OpenChat,
    OpenHelp,
    OpenHistory,
    OpenOptions,
    OpenOverview,
    OpenRoute,
    OpenRecord,
    RequestRecord {
        skip: u32,
    },
    Copy(String),
    OpenUrlPrompt,
    OpenQrCode,
    /// Changes how friends can reach the hosted game, and shows the invitation.
    Platform(PlatformRequest),
    RequestPersonalLink {
        revoke: bool,
    },
    SetPublicUrl(Option<String>),
    SetQuickSlot(usize, Id),
    SetSettings(Box<Settings>),
    MuteSpectators(bool),
    Spectate(Id),
    DismissTip,
}

/// A warning that a step would enter a hazard. The player confirms the step by pressing the key again.
#[derive(Clone, PartialEq)]
pub(crate) struct StepWarning {
    pub cell: Pos,
    pub hazard: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MenuId {
    Main,
    AllActions,
    Patience,
    RemovePlayer,
    ConfirmRemove(Id),
    Quit,
    WelcomeBack,
    Companions,
    ConfirmDismiss(Id),
    Invite,
    TunnelConsent,
    PersonalLinkPending,
    PersonalLink,
    ConfirmRevoke,
    Pack,
    Item(Id),
    /// The same menu as `Item`, opened from the item's button instead of the pack.
    SlotItem(Id),
    QuickSlot(Id),
    Wands,
    Missiles,
    WithinReach,
    Event(Id),
    Curse(Id),
    /// Asks for which friend this choice of an event is made.
    EventFriend(Id),
    /// The vote at the next fork, from the route.
    Vote,
    /// The same vote, on the way down the stairs.
    VoteAtStairs,
    Travel,
    Follow,
    Phrases,
    Bestiary,
    Classes,
    Perks,
    Ladder,
    /// The lines about the finished run that can be pasted into a chat.
    ChatLines,
    Sheet,
}
