//! Where a hero's attack, ability or item would land.

use protocol::{Action, Aim, Hero, Id, Look, Occasion, Pos, Shape, Team, View};

pub struct AimedAction<'v> {
    pub(crate) view: &'v View,
    pub(crate) hero: &'v Hero,
    pub(crate) aim: Aim,
    /// The cell aimed at.
    pub at: Pos,
    /// The ability or item, and the trigger of its effects. `None` for a weapon attack.
    pub(crate) source: Option<(&'v Look, Occasion)>,
}

impl<'v> AimedAction<'v> {
    /// `None` for an action that lands nowhere, such as a plain step.
    pub fn new(view: &'v View, hero: &'v Hero, action: &Action) -> Option<Self> {
        let item_look = |item: Id| view.look(view.entity(item)?.look()?);
        let (aim, at, source) = match *action {
            Action::Move { dir, .. } => {
                let at = hero.pos().step(dir);
                view.actor_at(at)?.as_monster().filter(|monster| monster.team == Team::Foe)?;
                (Aim::new(1, Shape::Spot, 0), at, None)
            }
            Action::Shoot { at, .. } => (Aim::new(view.sheet(hero.id)?.range, Shape::Bolt, 0), at, None),
            Action::Ability { ref ability, at, .. } => {
                let look = view.look(ability)?;
                (look.ability.as_ref()?.aim, at.unwrap_or(hero.pos()), Some((look, Occasion::Used)))
            }
            Action::UseAt { item, at, .. } => {
                let look = item_look(item)?;
                (look.item.as_ref()?.aim?, at, Some((look, Occasion::Used)))
            }
            Action::Throw { item, at, .. } => {
                let look = item_look(item)?;
                (look.item.as_ref()?.thrown?, at, Some((look, Occasion::Thrown)))
            }
            _ => return None,
        };
        view.size().contains(at).then_some(Self { view, hero, aim, at, source })
    }

    pub fn cells(&self) -> Vec<Pos> {
        self.view.aimed_cells(&self.aim, self.hero.pos(), self.at)
    }
}
