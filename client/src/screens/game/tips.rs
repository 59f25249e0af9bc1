//! What a newcomer needs to be told, each at the moment that it first matters, and only once.

use protocol::{Entity, Hero, HeroState, Mood, Role, Status, Team, View};

use super::{GameScreen, nearby};
use crate::settings::keymap::Command;

/// A tip stays for so many of the player's acts, so that one which came in a hurry can still be read.
const ACTS_TO_READ: u64 = 4;

pub(super) struct Tip {
    /// Kept in the player's profile.
    name: &'static str,
    applies: fn(&View, &Hero) -> bool,
    /// Each `{}` stands for the key of the next command.
    text: &'static str,
    commands: &'static [Command],
}

/// The most pressing first.
const TIPS: &[Tip] = &[
    Tip {
        name: "down",
        applies: |_, me| me.state == HeroState::Down,
        text: "You are down, not out. A friend can lift you. Call them with {}, or point with {}.",
        commands: &[Command::Phrases, Command::Ping],
    },
    Tip {
        name: "mark",
        applies: |view, me| view.hazards.mark_at(me.pos()).is_some(),
        text: "An attack lands on the marked cells (X) next round. Step off them, and it misses you.",
        commands: &[],
    },
    Tip {
        name: "lift",
        applies: |view, _| view.heroes().any(|hero| hero.state == HeroState::Down),
        text: "A friend is down (&). {} takes you to them and lifts them. In a fight, that spends an ember.",
        commands: &[Command::Lift],
    },
    Tip {
        name: "heal",
        applies: |view, me| {
            nearby::health_share(me.hp, me.max_hp) < 45 && nearby::healing(view, me).is_some()
        },
        text: "Waiting heals nothing here. {} drinks a healing potion, and the stairs heal a little.",
        commands: &[Command::Heal],
    },
    Tip {
        name: "mend",
        applies: |view, me| {
            nearby::health_share(me.hp, me.max_hp) < 45 && nearby::healing(view, me).is_none()
        },
        text: "No potion, and waiting heals nothing. Stairs, shrines and levels do. {} goes to the stairs, once found.",
        commands: &[Command::Descend],
    },
    Tip {
        name: "fight",
        applies: |view, me| !nearby::monsters_in_sight(view, me, Team::Foe).is_empty(),
        text: "A foe! Nothing moves until you do. Walk into it to attack, or let {} fight it. {} sizes it up.",
        commands: &[Command::Fight, Command::Look],
    },
    Tip {
        name: "ability",
        applies: |view, me| {
            let awake =
                nearby::monsters_in_sight(view, me, Team::Foe).iter().any(|foe| foe.mood != Mood::Asleep);
            awake && me.sparks > 0
        },
        text: "Abilities win fights. {} aims your first, and {} again uses it. It costs sparks, which kills win back.",
        commands: &[Command::Ability(0), Command::Ability(0)],
    },
    Tip {
        name: "rounds",
        applies: |_, me| me.fight.is_some(),
        text: "You share this fight: the monsters move once each of you has. With nothing to do, {} guards.",
        commands: &[Command::Guard],
    },
    Tip {
        name: "perk",
        applies: |view, me| !me.danger && view.sheet(me.id).is_some_and(|sheet| !sheet.offer.is_empty()),
        text: "A new level! {} chooses your perk. It costs no time.",
        commands: &[Command::Perk],
    },
    Tip {
        name: "explore",
        applies: |view, me| view.party.role == Role::Floor && !me.danger,
        text: "Find the stairs (>). {} explores for you, and stops at anything that matters. A click goes there.",
        commands: &[Command::Explore],
    },
    Tip {
        name: "stairs",
        applies: |view, me| !me.danger && nearby::stairs(view).is_some_and(|pos| view.shown.contains(pos)),
        text: "The stairs (>). {} walks to them, and {} again takes them, with the whole party.",
        commands: &[Command::Descend, Command::Descend],
    },
    Tip {
        name: "pack",
        applies: |view, me| {
            let is_gear = |item| nearby::facts(view, item).is_some_and(|facts| facts.group.is_gear());
            !me.danger && view.pack(me.id).any(|item| is_gear(item) && !item.worn)
        },
        text: "Gear helps only once it is worn. {} opens your pack, and compares it with what you have on.",
        commands: &[Command::Pack],
    },
    Tip {
        name: "follow",
        applies: |view, me| {
            let mut friends =
                view.entities.iter().filter(|it| matches!(it, Entity::Hero(_))).filter_map(Entity::pos);
            !me.danger && friends.any(|friend| friend.steps_to(me.pos()) > 12)
        },
        text: "A friend is far off. {} follows them, {} shows the whole floor, and {} talks.",
        commands: &[Command::Follow, Command::Overview, Command::Chat],
    },
];

/// The tip on the screen, and the hero's last act when it came.
#[derive(Clone, Copy)]
pub(super) struct Showing {
    nth: usize,
    since: u64,
}

impl GameScreen {
    /// A tip counts as had once the player has acted with it on the screen.
    pub(super) fn follow_tips(&mut self) {
        let (Some(view), Some(me)) = (self.session.view(), self.session.me()) else { return };
        let wanted = self.settings.tips && self.part == super::Part::Player && view.status == Status::Playing;
        if !wanted || view.party.role == Role::Hearth {
            return self.tip = None;
        }
        let age = |showing: &Showing| me.last_seq.saturating_sub(showing.since);
        if let Some(showing) =
            self.tip.filter(|showing| age(showing) > 0 || !(TIPS[showing.nth].applies)(view, me))
        {
            self.tips_seen.insert(TIPS[showing.nth].name.into());
        }
        self.tip.take_if(|showing| age(showing) >= ACTS_TO_READ || !(TIPS[showing.nth].applies)(view, me));
        let rivals = &TIPS[..self.tip.map_or(TIPS.len(), |showing| showing.nth)];
        // Steps that were sent ahead would use up a new tip before anyone had read it.
        let at_rest = self.session.pending_acts().next().is_none() && self.autopilot.outing().is_none();
        let due = rivals
            .iter()
            .position(|tip| at_rest && !self.tips_seen.contains(tip.name) && (tip.applies)(view, me));
        self.tip = due.map(|nth| Showing { nth, since: me.last_seq }).or(self.tip);
    }

    pub(super) fn dismiss_tip(&mut self) {
        self.tips_seen.extend(self.tip.take().map(|showing| TIPS[showing.nth].name.to_owned()));
    }

    pub(super) fn tip_text(&self) -> Option<String> {
        let tip = &TIPS[self.tip?.nth];
        let keys = tip.commands.iter().map(|&command| format!("[{}]", self.key(command)));
        Some(keys.fold(tip.text.to_owned(), |text, key| text.replacen("{}", &key, 1)))
    }
}
