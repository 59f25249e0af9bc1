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
        self.class_choice = may_choose && (is_first_view || self.class_choice);
    }

    pub(crate) fn next(&mut self, cx: Context<'_>, open: Option<&Overlay>) -> Option<MenuId> {
        let has_ended = cx.view.status != Status::Playing || cx.game.failure().is_some();
        match open {
            _ if std::mem::take(&mut self.invite) => Some(MenuId::Invite),
            // Open no menu while the player is typing in chat, or their keystrokes would go to the menu.
            Some(Overlay::Chat) => None,
            _ if has_ended && !std::mem::replace(&mut self.end_menu_shown, true) => Some(MenuId::Main),
            None if std::mem::take(&mut self.class_choice) => Some(menus::hero_building::class_menu_id(cx)),
            _ => None,
        }
    }
}
