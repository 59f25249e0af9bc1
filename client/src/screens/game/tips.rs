//! Tips for new players, each shown once.

use std::collections::BTreeSet;

use protocol::{Entity, HeroState, ItemGroup, Mood, Role, Status, Team};

use super::{Context, health_percent};
use crate::settings::keymap::Command::{self, *};

/// A tip stays on screen until the player has acted this many times, so that a fast player can read it.
const ACTS_SHOWN: u64 = 4;

struct Tip {
    /// Saved in the player's profile once the tip has been seen, so it must never change.
    name: &'static str,
    applies: fn(Context<'_>) -> bool,
    /// The tip's wording. Each `{}` is replaced, in order, by the key for one of `commands`.
    text: &'static str,
    commands: &'static [Command],
}

/// When several unseen tips apply, the earliest in this list is shown.
const TIPS: &[Tip] = &[
    Tip {
        name: "down",
        applies: |cx| cx.me.state == HeroState::Down,
        text: "You are down, not out. A friend can lift you. Call them with {}, or point with {}.",
        commands: &[Phrases, Ping],
    },
    Tip {
        name: "mark",
        applies: |cx| cx.view.hazards.mark_at(cx.me.pos()).is_some(),
        text: "An attack lands on the marked cells (X) next round. Step off them, and it misses you.",
        commands: &[],
    },
    Tip {
        name: "lift",
        applies: |cx| cx.view.heroes().any(|hero| hero.state == HeroState::Down),
        text: "A friend is down (&). {} takes you to them and lifts them. In a fight, that spends an ember.",
        commands: &[Lift],
    },
    Tip {
        name: "heal",
        applies: |cx| health_percent(cx.me) < 45 && cx.healing_item().is_some(),
        text: "Waiting heals nothing here. {} drinks a healing potion, and the stairs heal a little.",
        commands: &[Heal],
    },
    Tip {
        name: "mend",
        applies: |cx| health_percent(cx.me) < 45 && cx.healing_item().is_none(),
        text: "No potion, and waiting heals nothing. Stairs, shrines and levels do. {} goes to the stairs, once found.",
        commands: &[Descend],
    },
    Tip {
        name: "fight",
        applies: |cx| !cx.monsters_in_sight(Team::Foe).is_empty(),
        text: "A foe! Nothing moves until you do. Walk into it to attack, or let {} fight it. {} sizes it up.",
        commands: &[Fight, Look],
    },
    Tip {
        name: "ability",
        applies: |cx| {
            cx.me.sparks > 0 && cx.monsters_in_sight(Team::Foe).iter().any(|foe| foe.mood != Mood::Asleep)
        },
        text: "Abilities win fights. {} aims your first, and {} again uses it. It costs sparks, which kills win back.",
        commands: &[Ability(0), Ability(0)],
    },
    Tip {
        name: "elite",
        applies: |cx| cx.monsters_in_sight(Team::Foe).iter().any(|foe| foe.elite.is_some()),
        text: "A foe on a filled cell is an elite: tougher, with a trick, and with a prize. {} explains it.",
        commands: &[Look],
    },
    Tip {
        name: "rounds",
        applies: |cx| cx.me.fight.is_some(),
        text: "You share this fight: the monsters move once each of you has. With nothing to do, {} guards.",
        commands: &[Guard],
    },
    Tip {
        name: "relic",
        applies: |cx| {
            !cx.me.danger && cx.view.items().any(|item| item.holder.is_none() && cx.view.is_relic(item))
        },
        text: "A relic (&) works for whoever carries it, and there is only one. {} reads it. Decide who needs it most.",
        commands: &[Look],
    },
    Tip {
        name: "curse",
        applies: |cx| {
            !cx.me.danger
                && cx.view.entities.iter().any(|it| matches!(it, Entity::Prop(prop) if cx.is_curse(prop)))
        },
        text: "A curse is a bargain, and does nothing unless you take it. Beside it, {} shows its gain and its price.",
        commands: &[PickUp],
    },
    Tip {
        name: "perk",
        applies: |cx| !cx.me.danger && cx.has_perk_offer(),
        text: "A new level! {} chooses what you gain from it. It costs no time.",
        commands: &[Perk],
    },
    Tip {
        name: "explore",
        applies: |cx| cx.view.party.role == Role::Floor && !cx.me.danger,
        text: "Find the stairs (>). {} explores for you, and stops at anything that matters. A click goes there.",
        commands: &[Explore],
    },
    Tip {
        name: "event",
        applies: |cx| {
            let is_choice =
                |entity: &&Entity| matches!(entity, Entity::Prop(prop) if prop.choice_of.is_some());
            let mut cells = cx.view.entities.iter().filter(is_choice).filter_map(Entity::pos);
            !cx.me.danger && cells.any(|pos| cx.view.shown.contains(pos))
        },
        text: "An event (Ω) offers the party one choice. Beside it, {} shows them all, and looking is free.",
        commands: &[PickUp],
    },
    Tip {
        name: "secret",
        applies: |cx| !cx.me.danger && cx.secrets_in_sight().next().is_some(),
        text: "An odd wall (▒) hides a room: walk into it. Plain walls hide nothing. {} takes you there.",
        commands: &[Travel],
    },
    Tip {
        name: "stairs",
        applies: |cx| !cx.me.danger && cx.stairs().is_some_and(|pos| cx.view.shown.contains(pos)),
        text: "The stairs (>). {} walks to them, and {} again takes them, with the whole party.",
        commands: &[Descend, Descend],
    },
    Tip {
        name: "fork",
        applies: |cx| cx.is_asked_to_vote() && cx.stairs().is_some(),
        text: "The way forks at these stairs, and the party votes as it takes them. {} shows the route.",
        commands: &[Route],
    },
    Tip {
        name: "pack",
        applies: |cx| {
            let is_gear = |item| cx.view.item_group(item).is_some_and(ItemGroup::is_gear);
            !cx.me.danger && cx.pack().any(|item| is_gear(item) && !item.worn)
        },
        text: "Gear helps only once it is worn. {} opens your pack, and compares it with what you have on.",
        commands: &[Pack],
    },
    Tip {
        name: "follow",
        applies: |cx| {
            let mut friends = cx.friends().filter_map(|friend| cx.view.entity(friend.id)?.pos());
            !cx.me.danger && friends.any(|pos| pos.steps_to(cx.me.pos()) > 12)
        },
        text: "A friend is far off. {} follows them, {} shows the whole floor, and {} talks.",
        commands: &[Follow, Overview, Chat],
    },
];

#[derive(Default)]
pub(crate) struct Tips {
    pub seen: BTreeSet<String>,
    shown: Option<ShownTip>,
}

#[derive(Clone, Copy)]
struct ShownTip {
    index: usize,
    /// The sequence number of the hero's latest act when the tip appeared.
    since_seq: u64,
}

impl Tips {
    /// Shows and hides tips. A shown tip counts as seen once the player acts or the tip stops applying.
    pub(super) fn update(&mut self, cx: Context<'_>, is_auto_moving: bool) {
        let Context { game, view, me, settings, .. } = cx;
        let is_playing = !game.is_spectator && view.status == Status::Playing && !cx.is_at_hearth();
        if !settings.tips || !is_playing || game.me().is_none() {
            return self.shown = None;
        }
        if let Some(ShownTip { index, since_seq }) = self.shown {
            let (acts, applies) = (me.last_seq.saturating_sub(since_seq), (TIPS[index].applies)(cx));
            self.seen.extend((acts > 0 || !applies).then(|| TIPS[index].name.into()));
            self.shown.take_if(|_| acts >= ACTS_SHOWN || !applies);
        }
        // Show no new tip while the hero is moving, or the steps would dismiss it unread.
        if game.pending_acts.is_empty() && !is_auto_moving {
            let more_urgent = &TIPS[..self.shown.map_or(TIPS.len(), |shown| shown.index)];
            let due = more_urgent.iter().position(|tip| !self.seen.contains(tip.name) && (tip.applies)(cx));
            self.shown = due.map(|index| ShownTip { index, since_seq: me.last_seq }).or(self.shown);
        }
    }

    pub(super) fn dismiss(&mut self) {
        self.seen.extend(self.shown.take().map(|shown| TIPS[shown.index].name.to_owned()));
    }

    pub(super) fn text(&self, cx: Context<'_>) -> Option<String> {
        let tip = &TIPS[self.shown?.index];
        let keys = tip.commands.iter().map(|&command| format!("[{}]", cx.key(command)));
        Some(keys.fold(tip.text.to_owned(), |text, key| text.replacen("{}", &key, 1)))
    }
}
