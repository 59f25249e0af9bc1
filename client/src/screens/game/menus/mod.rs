mod bestiary;
mod companions;
mod curse;
pub(super) mod event;
pub(super) mod fork;
pub(super) mod hero_building;
mod invitation;
pub(super) mod ladder;
mod main_menu;
pub(super) mod pack;
mod personal_link;
pub(crate) mod run_summary;
pub(super) mod travel;
pub(super) mod within_reach;

pub(crate) use invitation::{HostOptions, Sharing};
use protocol::{ClientMessage, PastRun};

use super::aiming::Aiming;
use super::{Context, Ending, Intent, MenuId, QuickSlots, prediction, text};
use crate::ui::Menu;

pub(super) fn build(
    id: MenuId,
    cx: Context<'_>,
    sharing: &Sharing,
    quick_slots: &QuickSlots,
    spectators_muted: bool,
    finished_run: Option<&PastRun>,
) -> Menu<Intent> {
    match id {
        MenuId::Main => main_menu::main_menu(cx, sharing, spectators_muted, finished_run),
        MenuId::ChatLines => run_summary::chat_lines(finished_run),
        MenuId::Ladder => ladder::menu(cx),
        MenuId::Curse(id) => curse::menu(cx, id),
        MenuId::AllActions => main_menu::all_actions(cx),
        MenuId::Patience => main_menu::patience(cx),
        MenuId::RemovePlayer => main_menu::remove_player(cx),
        MenuId::ConfirmRemove(hero) => main_menu::confirm_remove(cx.view, hero),
        MenuId::Quit => main_menu::quit(cx, sharing),
        MenuId::Companions => companions::companions(cx),
        MenuId::ConfirmDismiss(hero) => companions::confirm_dismiss(cx.view, hero),
        MenuId::Invite => sharing.invite_menu(),
        MenuId::TunnelConsent => sharing.tunnel_consent(),
        MenuId::PersonalLinkPending => Menu::new("Your personal link").text("Asking the server…"),
        MenuId::PersonalLink => personal_link::menu(sharing, cx.game.came_by_tunnel),
        MenuId::ConfirmRevoke => personal_link::confirm_revoke(),
        MenuId::Pack => pack::pack(cx, quick_slots),
        MenuId::Item(item) | MenuId::SlotItem(item) => {
            pack::item_actions(cx, item).unwrap_or_else(|| pack::pack(cx, quick_slots))
        }
        MenuId::QuickSlot(item) => pack::choose_quick_slot(cx, quick_slots, item),
        MenuId::Wands => pack::aimable_items(cx, "Aim what?", Aiming::wand),
        MenuId::Missiles => pack::aimable_items(cx, "Throw what?", Aiming::thrown),
        MenuId::WithinReach => within_reach::menu(cx),
        MenuId::Event(id) => event::menu(cx, id),
        MenuId::EventFriend(choice) => event::friend_menu(cx, choice),
        MenuId::Vote | MenuId::VoteAtStairs => fork::menu(cx, id == MenuId::VoteAtStairs),
        MenuId::Travel => travel::destinations(cx),
        MenuId::Follow => travel::follow(cx),
        MenuId::Bestiary => bestiary::bestiary(cx),
        MenuId::Classes => hero_building::classes(cx),
        MenuId::Perks => hero_building::perks(cx),
        MenuId::Sheet => hero_building::sheet(cx),
        MenuId::Phrases => {
            let say =
                |text: &String| (text.clone(), Intent::Send(ClientMessage::Chat { text: text.clone() }));
            Menu::new("Say").list(cx.settings.phrases.iter().map(say))
        }
        MenuId::WelcomeBack => Menu::new("Welcome back")
            .choice('p', "Beside the party", Intent::Send(ClientMessage::Regroup))
            .choice('w', "Where I was", Intent::Send(ClientMessage::Resume)),
    }
}
