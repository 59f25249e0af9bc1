use super::Choice;
use crate::play::Play;
use crate::ui::Menu;

pub(in crate::play) fn bestiary(play: &Play) -> Menu<Choice> {
    let looks = play.link.view().into_iter().flat_map(|view| view.legend.values());
    Menu::new("Bestiary").list(
        looks.filter(|look| look.monster.is_some()).map(|look| (look.name.to_string(), Choice::Nothing)),
    )
}
