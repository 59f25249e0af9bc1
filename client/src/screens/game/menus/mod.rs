//! The menus that open over the map.

pub(super) mod bestiary;
pub(super) mod companions;
pub(super) mod hero;
pub(super) mod invite;
pub(super) mod pack;
mod personal_link;
mod summary;
pub(super) mod travel;

use protocol::{Action, ClientMessage, Hero, HeroState, Id, Pos, Status};
use tactics::AutoMoveKind;

use super::aiming::Aiming;
use super::controls::spectator;
use super::text::describe::{capitalised, counted};
use super::{Ending, GameScreen, Part};
use crate::address::ServerLocation;
use crate::settings::keymap::{BINDINGS, Command};
use crate::ui::{HARM, Menu};

const QUIT: &str = "Quit?";

/// Whatever a key or a menu can lead to.
#[derive(Clone)]
pub(crate) enum Choice {
    Nothing,
    Act(Action),
    Send(ClientMessage),
    /// Sends a change to the party, and goes back to the hearth's menu if that is where the party is.
    Muster(ClientMessage),
    Open(fn(&GameScreen) -> Menu<Choice>),
    OpenFor(fn(&GameScreen, Id) -> Menu<Choice>, Id),
    /// Whatever this command's key would do.
    Command(Command),
    /// A line for the log.
    Say(String),
    /// Ask for the key again before stepping onto this cell, and the harm of this name.
    Warn(Pos, String),
    Go(AutoMoveKind),
    /// Whatever a click on this cell would do.
    Click(Pos),
    /// Puts this item in this quick slot.
    Slot(usize, Id),
    History,
    Look,
    Aim(Aiming),
    Classes,
    Chat,
    Help,
    Overview,
    Options,
    AskPublicUrl,
    PersonalLink {
        revoke: bool,
    },
    /// A spectator follows this hero.
    Watch(Id),
    MuteSpectators(bool),
    StopForTonight,
    QuitWithStandIn,
    Close(Ending),
}

pub(super) fn game(play: &GameScreen) -> Menu<Choice> {
    let Some(view) = play.session.view() else { return quit(play) };
    let ways_out = |menu: Menu<Choice>| {
        menu.choice('T', "Title screen", Choice::Close(Ending::Title)).choice(
            'Q',
            "Quit",
            Choice::Close(Ending::Quit),
        )
    };
    if view.status != Status::Playing {
        let again = match (play.part, other_players(play).next()) {
            (Part::Player, None) => "Again, same party",
            (Part::Player, Some(_)) => "Again, with each friend who chooses this",
            _ => "Watch their next run",
        };
        return ways_out(
            summary::summary(
                view,
                play.session.state().table.as_ref().map(|(table, _)| table.ranking).unwrap_or_default(),
            )
            .choice('t', "Talk", Choice::Chat)
            .choice('A', again, Choice::Close(Ending::Again)),
        );
    }
    if let Some(failure) = play.session.failure() {
        return ways_out(Menu::new("Disconnected").colored_text(HARM, &failure.message));
    }
    if play.part == Part::Spectator {
        return ways_out(spectator::menu());
    }
    let table = play.session.state().table.as_ref().map(|(table, _)| table.clone()).unwrap_or_default();
    let shared = play.target.server != ServerLocation::Local || play.hosting.is_some();
    let owner = shared && table.owner.is_some() && table.owner == play.session.me().map(|me| me.id);
    let lock = if table.locked { "Unlock the game" } else { "Lock the game to newcomers" };
    let (muted, watched) = (play.mutes_spectators, table.spectators > 0);
    let mute = if muted { "Hear the spectators" } else { "Mute the spectators" };
    let stand_in = companions::may_have_stand_in(play);
    Menu::new("Menu")
        .choice('r', "Return to the game", Choice::Nothing)
        .choice('?', "Help", Choice::Help)
        .choice('a', "All actions", Choice::Open(actions))
        .choice('o', "Options", Choice::Options)
        .choice_if(shared, 'i', "Invite a friend", Choice::Open(invite::invite))
        .choice('c', "Companions", Choice::Open(companions::companions))
        .choice_if(shared, 'p', format!("Patience: {}", duration(table.patience_ms)), Choice::Open(patience))
        .choice_if(stand_in, 'A', "Back soon: step away", Choice::Send(ClientMessage::Leave))
        .choice_if(
            stand_in,
            's',
            "Back soon: let a companion play for me",
            Choice::Send(ClientMessage::StandIn),
        )
        .choice_if(muted || watched, 'm', mute, Choice::MuteSpectators(!muted))
        .choice_if(owner, 'l', lock, Choice::Send(ClientMessage::Lock { locked: !table.locked }))
        .choice_if(
            owner && other_players(play).next().is_some(),
            'x',
            "Remove a player",
            Choice::Open(players),
        )
        .choice_if(
            shared && play.session.is_live(),
            'L',
            "Your personal link",
            Choice::PersonalLink { revoke: false },
        )
        .choice_if(view.party.vigil, 'G', "Give up the run", Choice::Act(Action::GiveUp))
        .choice('Q', "Quit", Choice::Open(quit))
}

/// Every command, for a player who has only a mouse or has forgotten the key.
fn actions(play: &GameScreen) -> Menu<Choice> {
    let listed =
        BINDINGS.iter().filter(|binding| !binding.help.is_empty() && binding.command != Command::Menu);
    listed.fold(Menu::new("All actions"), |menu, binding| {
        let (key, help) = (play.key(binding.command), capitalised(binding.help));
        let label = if key.char().is_some() { help } else { format!("{help} ({key})") };
        menu.entry(key.char(), label, Choice::Command(binding.command))
    })
}

fn patience(play: &GameScreen) -> Menu<Choice> {
    let now = play.session.state().table.as_ref().and_then(|(table, _)| table.patience_ms);
    let menu = Menu::new("Patience").text(
        "Once a friend has chosen their next move, a hero has this long to make theirs. Then they step away, safe, \
        and the fight goes on. It holds for everyone.",
    );
    [Some(10), Some(20), Some(60), Some(300), None].into_iter().fold(menu, |menu, seconds| {
        let ms = seconds.map(|seconds: u64| seconds * 1000);
        let menu = menu.list([(capitalised(&duration(ms)), Choice::Send(ClientMessage::Patience { ms }))]);
        if ms == now { menu.select_last() } else { menu }
    })
}

pub(super) fn duration(ms: Option<u64>) -> String {
    match ms.map(|ms| u32::try_from(ms.div_ceil(1000)).unwrap_or(u32::MAX)) {
        None => "for ever".into(),
        Some(seconds) if seconds >= 60 && seconds % 60 == 0 => counted(seconds / 60, "minute"),
        Some(seconds) => counted(seconds, "second"),
    }
}

/// The heroes of other people, whether they are here or not.
fn other_players(play: &GameScreen) -> impl Iterator<Item = &Hero> {
    let me = play.session.me().map(|me| me.id);
    let heroes = play.session.view().into_iter().flat_map(|view| view.heroes());
    heroes.filter(move |hero| Some(hero.id) != me && !play.session.state().is_recruit(hero.id))
}

fn players(play: &GameScreen) -> Menu<Choice> {
    let others = other_players(play);
    Menu::new("Remove whom?")
        .list(others.map(|hero| (hero.name.to_string(), Choice::OpenFor(removal, hero.id))))
}

fn removal(play: &GameScreen, hero: Id) -> Menu<Choice> {
    let name = play.session.view().and_then(|view| view.hero(hero)).map_or("them", |hero| &hero.name);
    Menu::new(format!("Remove {name}?"))
        .text("Their hero is gone for good, and leaves their things behind.")
        .choice('n', "No", Choice::Nothing)
        .choice('y', "Yes, remove them", Choice::Send(ClientMessage::Remove { hero }))
}

pub(super) fn quit(play: &GameScreen) -> Menu<Choice> {
    let company = play.session.is_live() && other_players(play).next().is_some();
    let stand_in = play.target.server != ServerLocation::Local && companions::may_have_stand_in(play);
    let consequence = match (company, play.hosting) {
        (false, _) => "The run is saved. Continue picks it up.",
        (true, None) if play.session.state().has_stand_in => {
            "The run is saved. A companion goes on playing for you."
        }
        (true, None) => "The run is saved. Your hero steps away, safe, and your friends can play on.",
        (true, Some(_)) => {
            "The run is saved. You are the host, so it stops for your friends until you continue it."
        }
    };
    Menu::new(QUIT)
        .text(consequence)
        .choice('n', "No, keep playing", Choice::Nothing)
        .choice('y', "Yes, quit", Choice::Close(Ending::Quit))
        .choice_if(stand_in, 'c', "Quit, and let a companion play for me", Choice::QuitWithStandIn)
        .choice_if(company, 's', "Stop for tonight: pause for all, and quit", Choice::StopForTonight)
        .choice('t', "Go to the title screen", Choice::Close(Ending::Title))
}

pub(super) fn asks_to_quit(menu: &Menu<Choice>) -> bool {
    menu.title() == QUIT
}

/// A hero comes back where they left, with the offer of a place beside a party that has moved on in peace.
pub(super) fn coming_back(play: &GameScreen) -> Choice {
    const FAR: u32 = 8;
    let (Some(view), Some(me)) = (play.session.view(), play.session.me()) else { return Choice::Nothing };
    let friends: Vec<_> = view.heroes().filter(|hero| hero.state != HeroState::Away).collect();
    let far_and_calm = |hero: &&Hero| !hero.danger && hero.hp > 0 && hero.pos().steps_to(me.pos()) > FAR;
    if play.session.state().has_stand_in || friends.is_empty() || !friends.iter().all(far_and_calm) {
        return Choice::Send(ClientMessage::Resume);
    }
    Choice::Open(|_| {
        Menu::new("Welcome back")
            .choice('p', "Beside the party", Choice::Send(ClientMessage::Regroup))
            .choice('w', "Where I was", Choice::Send(ClientMessage::Resume))
    })
}
