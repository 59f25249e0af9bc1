use protocol::Status;

use super::{Context, MenuId, Overlay, menus};

#[derive(Default)]
pub(crate) struct AutoOpenMenus {
    pub invite: bool,
    class_choice: bool,
    /// Whether the main menu has already opened by itself because the run ended or the connection failed.
    end_menu_shown: bool,
}

impl AutoOpenMenus {
    pub(super) fn handle_view_change(&mut self, cx: Context<'_>, is_first_view: bool) {
        let may_choose = cx.view.sheet(cx.you()).is_some_and(|sheet| sheet.may_change_class)
            && menus::hero_building::all_classes(cx.view).count() > 1;
        self.class_choice = may_choose && !cx.is_at_hearth() && (is_first_view || self.class_choice);
    }

    pub(crate) fn next(&mut self, cx: Context<'_>, open: Option<&Overlay>) -> Option<MenuId> {
        let has_ended = cx.view.status != Status::Playing || cx.game.failure().is_some();
        match open {
            _ if std::mem::take(&mut self.invite) && !cx.is_threatened() => Some(MenuId::Invite),
            // Open no menu while the player is typing in chat, or their keystrokes would go to the menu.
            Some(Overlay::Chat) => None,
            _ if has_ended && !std::mem::replace(&mut self.end_menu_shown, true) => Some(MenuId::Main),
            // In a fight, the top line offers the class instead.
            None if std::mem::take(&mut self.class_choice) && !cx.is_threatened() => Some(MenuId::Classes),
            _ => None,
        }
    }
}
