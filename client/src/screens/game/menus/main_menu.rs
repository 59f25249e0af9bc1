use protocol::{Action, ClientMessage, Hero, Id, PastRun, Status, View};

use super::run_summary::Audience;
use super::{Context, Ending, Intent, MenuId, Sharing, run_summary};
use crate::settings::keymap::{BINDINGS, Command};
use crate::ui::grammar::{capitalised, duration};
use crate::ui::{HARM, Menu};

pub(super) fn main_menu(
    cx: Context<'_>,
    sharing: &Sharing,
    spectators_muted: bool,
    finished_run: Option<&PastRun>,
) -> Menu<Intent> {
    let menu = if cx.view.status != Status::Playing {
        let again = match other_players(cx).next() {
            _ if cx.game.is_spectator => "Watch their next run",
            None => "Again, same party",
            Some(_) => "Again, with each friend who chooses this",
        };
        let ranking = cx.game.table().map(|table| table.ranking).unwrap_or_default();
        run_summary::menu(cx.view, ranking, Audience::of(sharing.is_remote, sharing.is_private), finished_run)
            .choice('t', "Talk", Intent::OpenChat)
            .choice('A', again, Intent::Close(Ending::Rematch))
            .choice_if(
                finished_run.is_some_and(|run| run.has_replay),
                'w',
                "Watch the replay",
                Intent::Close(Ending::WatchReplay),
            )
            .choice_if(finished_run.is_some(), 'c', "A few lines for a chat", Intent::Menu(MenuId::ChatLines))
            .choice_if(cx.game.has_record(), 'y', "Your record", Intent::OpenRecord)
    } else if let Some(failure) = cx.game.failure() {
        Menu::new("Disconnected").colored_text(HARM, &failure.message)
    } else if cx.game.is_spectator {
        Menu::new("Watching")
            .choice('r', "Return to the game", Intent::Nothing)
            .choice('j', "Join the party", Intent::Close(Ending::JoinParty))
            .choice('o', "Options", Intent::OpenOptions)
            .choice('i', "Invite a friend", Intent::Menu(MenuId::Invite))
    } else {
        return while_playing(cx, sharing, spectators_muted);
    };
    let [title, quit] = [Ending::Title, Ending::Quit].map(Intent::Close);
    menu.choice('T', "Title screen", title).choice('Q', "Quit", quit)
}

fn while_playing(cx: Context<'_>, sharing: &Sharing, muted: bool) -> Menu<Intent> {
    let table = cx.game.table().cloned().unwrap_or_default();
    let is_shared = sharing.is_remote || sharing.host.is_some();
    let is_owner = is_shared && table.owner == Some(cx.me.id);
    let can_remove = is_owner && other_players(cx).next().is_some();
    let (has_link, stand_in) = (is_shared && cx.game.is_live(), may_have_stand_in(cx));
    let [leave, lend] = [ClientMessage::Leave, ClientMessage::StandIn].map(Intent::Send);
    let patience = format!("Patience: {}", duration(table.patience_ms));
    let lock = if table.locked { "Unlock the game" } else { "Lock the game to newcomers" };
    let mute = if muted { "Hear the spectators" } else { "Mute the spectators" };
    let link = if cx.game.came_by_tunnel { "Your personal code" } else { "Your personal link" };
    let is_in_lesson = cx.view.party.lesson_step.is_some();
    Menu::new("Menu")
        .choice('r', "Return to the game", Intent::Nothing)
        .choice_if(is_in_lesson, 'n', "Skip this step of the lesson", Intent::Act(Action::SkipStep))
        .choice_if(
            is_in_lesson,
            'e',
            "End the lesson, for everyone",
            Intent::Act(Action::SetLesson { lesson: None }),
        )
        .choice('?', "Help", Intent::OpenHelp)
        .choice('a', "All actions", Intent::Menu(MenuId::AllActions))
        .choice('o', "Options", Intent::OpenOptions)
        .choice_if(is_shared, 'i', "Invite a friend", Intent::Menu(MenuId::Invite))
        .choice('c', "Companions", Intent::Menu(MenuId::Companions))
        .choice_if(is_shared, 'p', patience, Intent::Menu(MenuId::Patience))
        .choice_if(stand_in, 'A', "Back soon: step away", leave)
        .choice_if(stand_in, 's', "Back soon: let a companion play for me", lend)
        .choice_if(muted || table.spectators > 0, 'm', mute, Intent::MuteSpectators(!muted))
        .choice_if(is_owner, 'l', lock, Intent::Send(ClientMessage::Lock { locked: !table.locked }))
        .choice_if(can_remove, 'x', "Remove a player", Intent::Menu(MenuId::RemovePlayer))
        .choice_if(cx.game.has_record(), 'y', "Your record", Intent::OpenRecord)
        .choice_if(has_link, 'L', link, Intent::RequestPersonalLink { revoke: false })
        .choice_if(cx.view.party.vigil, 'G', "Give up the run", Intent::Act(Action::GiveUp))
        .choice('Q', "Quit", Intent::Menu(MenuId::Quit))
}

pub(super) fn all_actions(cx: Context<'_>) -> Menu<Intent> {
    let listed = BINDINGS
        .iter()
        .filter(|binding| !binding.help.is_empty() && binding.command != Command::Menu)
        .filter(|binding| binding.command != Command::Diagonal || !cx.settings.is_touch());
    listed.fold(Menu::new("All actions"), |menu, binding| {
        let (key, help) = (cx.key(binding.command), capitalised(binding.help));
        let label =
            if key.char().is_some() || cx.settings.is_touch() { help } else { format!("{help} ({key})") };
        menu.entry(key.char(), label, Intent::Command(binding.command))
    })
}

pub(super) fn patience(cx: Context<'_>) -> Menu<Intent> {
    let current = cx.game.table().and_then(|table| table.patience_ms);
    let menu = Menu::new("Patience").text(
        "Once a friend has chosen their next move, a hero has this long to make theirs. Then they step away, safe, \
        and the fight goes on. It holds for everyone.",
    );
    [Some(10_000), Some(20_000), Some(60_000), Some(300_000), None].into_iter().fold(menu, |menu, ms| {
        let menu = menu.list([(capitalised(&duration(ms)), Intent::Send(ClientMessage::Patience { ms }))]);
        if ms == current { menu.select_last() } else { menu }
    })
}

pub(super) fn remove_player(cx: Context<'_>) -> Menu<Intent> {
    let choice = |hero: &Hero| (hero.name.to_string(), Intent::Menu(MenuId::ConfirmRemove(hero.id)));
    Menu::new("Remove whom?").list(other_players(cx).map(choice))
}

pub(super) fn confirm_remove(view: &View, hero: Id) -> Menu<Intent> {
    Menu::new(format!("Remove {}?", view.hero(hero).map_or("them", |hero| &hero.name)))
        .text("Their hero is gone for good, and leaves their things behind.")
        .choice('n', "No", Intent::Nothing)
        .choice('y', "Yes, remove them", Intent::Send(ClientMessage::Remove { hero }))
}

pub(super) fn quit(cx: Context<'_>, sharing: &Sharing) -> Menu<Intent> {
    let has_friends = cx.game.is_live() && other_players(cx).next().is_some();
    let consequence = match sharing.host {
        _ if !has_friends => "Continue picks it up.",
        Some(_) => {
            "You are the host, so it stops for your friends until you continue it. If you cannot come next time, the title screen can move the run to another host."
        }
        None if cx.game.has_stand_in => "A companion goes on playing for you.",
        None => "Your hero steps away, safe, and your friends can play on.",
    };
    let can_lend = sharing.is_remote && may_have_stand_in(cx);
    let [stand_in, pause] = [ClientMessage::StandIn, ClientMessage::Pause].map(Intent::SendAndQuit);
    Menu::new("Quit?")
        .text(format!("The run is saved. {consequence}"))
        .choice('n', "No, keep playing", Intent::Nothing)
        .choice('y', "Yes, quit", Intent::Close(Ending::Quit))
        .choice_if(can_lend, 'c', "Quit, and let a companion play for me", stand_in)
        .choice_if(has_friends && sharing.is_remote, 's', "Quit, and pause the game for everyone", pause)
        .choice('t', "Leave for the title screen, without quitting", Intent::Close(Ending::Title))
}

fn other_players(cx: Context<'_>) -> impl Iterator<Item = &Hero> {
    cx.friends().filter(|hero| !cx.game.is_recruit(hero.id))
}

/// Whether a bot may take over the player's hero. The bot needs another human player to follow.
fn may_have_stand_in(cx: Context<'_>) -> bool {
    cx.game.is_live() && !cx.game.has_stand_in && cx.game.human_heroes().any(|hero| hero.id != cx.me.id)
}
