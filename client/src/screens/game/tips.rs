//! Tips for new players, each shown once.

use std::collections::BTreeSet;

use protocol::{Entity, HeroState, ItemGroup, Mood, Role, Status, Team};

use super::{Context, health_percent};

/// The tip for a player who has never moved a hero. Starting the lesson counts as seeing it.
pub(crate) const FIRST_TIP: &str = "move";
/// A tip stays on screen until the player has acted this many times, so that a fast player can read it.
const ACTS_SHOWN: u64 = 4;

struct Tip {
    /// Saved in the player's profile once the tip has been seen, so it must never change.
    name: &'static str,
    applies: fn(Context<'_>) -> bool,
    /// A command's name in braces stands for its key.
    text: &'static str,
}

impl Tip {
    /// Only the first tip in the list is for a hero who is not standing.
    fn is_relevant(&self, cx: Context<'_>) -> bool {
        (cx.me.state == HeroState::Standing || self.name == TIPS[0].name) && (self.applies)(cx)
    }
}

/// When several unseen tips apply, the earliest in this list is shown.
const TIPS: &[Tip] = &[
    Tip {
        name: "down",
        applies: |cx| cx.me.state == HeroState::Down,
        text: "You are down, not out. A friend can lift you. Call them with {say}, or point with {ping}.",
    },
    Tip {
        name: "mark",
        applies: |cx| cx.view.hazards.mark_at(cx.me.pos()).is_some(),
        text: "An attack lands on the marked cells (X) next round. Step off them, and it misses you.",
    },
    Tip {
        name: "lift",
        applies: |cx| cx.nearest_fallen_friend().is_some(),
        text: "A friend is down (&). {lift} takes you to them and lifts them. In a fight, that spends an ember.",
    },
    Tip {
        name: "heal",
        applies: |cx| health_percent(cx.me) < 45 && cx.healing_item().is_some(),
        text: "Waiting heals nothing here. {heal} drinks a healing potion, and the stairs heal a little.",
    },
    Tip {
        name: "mend",
        applies: |cx| health_percent(cx.me) < 45 && cx.healing_item().is_none(),
        text: "No potion, and waiting heals nothing. Stairs, shrines and levels do. {stairs} goes to the stairs, once found.",
    },
    Tip {
        name: FIRST_TIP,
        applies: |_| true,
        text: "You are the @, and {move} move you. {take} does what the top line says. Esc lists everything else.",
    },
    Tip {
        name: "fight",
        applies: |cx| cx.sees_foe_to_fight(),
        text: "A foe! Nothing moves until you do. Walk into it to attack, or let {fight} fight it. {look} sizes it up.",
    },
    Tip {
        name: "ability",
        applies: |cx| {
            cx.me.sparks > 0 && cx.monsters_in_sight(Team::Foe).iter().any(|foe| foe.mood != Mood::Asleep)
        },
        text: "Abilities win fights. {ability_1} aims your first, and {ability_1} again uses it. It costs sparks, which kills win back.",
    },
    Tip {
        name: "elite",
        applies: |cx| cx.monsters_in_sight(Team::Foe).iter().any(|foe| foe.elite.is_some()),
        text: "A highlighted foe is an elite: tougher, with a trick, and with a prize. {look} explains it.",
    },
    Tip {
        name: "rounds",
        applies: |cx| cx.me.fight.is_some(),
        text: "You share this fight: the monsters move once each of you has. With nothing to do, {guard} guards.",
    },
    Tip {
        name: "relic",
        applies: |cx| {
            !cx.me.danger && cx.view.items().any(|item| item.holder.is_none() && cx.view.is_relic(item))
        },
        text: "A relic (&) works for whoever carries it, and there is only one. {look} reads it. Decide who needs it most.",
    },
    Tip {
        name: "curse",
        applies: |cx| {
            !cx.me.danger
                && cx.view.entities.iter().any(|it| matches!(it, Entity::Prop(prop) if cx.is_curse(prop)))
        },
        text: "A curse is a bargain, and does nothing unless you take it. Beside it, {take} shows its gain and its price.",
    },
    Tip {
        name: "perk",
        applies: |cx| !cx.me.danger && cx.has_perk_offer(),
        text: "A new level! {perk} chooses what you gain from it. It costs no time.",
    },
    Tip {
        name: "explore",
        applies: |cx| cx.view.party.role == Role::Floor && !cx.me.danger,
        text: "Find the stairs (>). {explore} explores for you, and stops at anything that matters. Or click where you want to go.",
    },
    Tip {
        name: "embers",
        applies: |cx| cx.view.party.role == Role::Floor && !cx.me.danger,
        text: "Embers (♦) are the party's spare lives. They raise the fallen, and without them a lost fight ends the run.",
    },
    Tip {
        name: "event",
        applies: |cx| {
            let is_choice =
                |entity: &&Entity| matches!(entity, Entity::Prop(prop) if prop.choice_of.is_some());
            let mut cells = cx.view.entities.iter().filter(is_choice).filter_map(Entity::pos);
            !cx.me.danger && cells.any(|pos| cx.view.shown.contains(pos))
        },
        text: "An event (Ω) offers the party one choice. Beside it, {take} shows them all, and looking is free.",
    },
    Tip {
        name: "secret",
        applies: |cx| !cx.me.danger && cx.secrets_in_sight().next().is_some(),
        text: "An odd wall (▒) hides a room: walk into it. Plain walls hide nothing. {travel} takes you there.",
    },
    Tip {
        name: "stairs",
        applies: |cx| !cx.me.danger && cx.stairs().is_some_and(|pos| cx.view.shown.contains(pos)),
        text: "The stairs (>). When the top line says so, {take} walks to them, and then takes the whole party down.",
    },
    Tip {
        name: "fork",
        applies: |cx| cx.is_asked_to_vote() && cx.stairs().is_some(),
        text: "These stairs lead two ways, and the party votes as it takes them. {route} shows the route.",
    },
    Tip {
        name: "pack",
        applies: |cx| {
            let is_gear = |item| cx.view.item_group(item).is_some_and(ItemGroup::is_gear);
            !cx.me.danger && cx.pack().any(|item| is_gear(item) && !item.worn)
        },
        text: "Gear helps only once it is worn. {pack} opens your pack, and compares it with what you have on.",
    },
    Tip {
        name: "follow",
        applies: |cx| {
            let mut friends = cx.friends().filter_map(|friend| cx.view.entity(friend.id)?.pos());
            !cx.me.danger && friends.any(|pos| pos.steps_to(cx.me.pos()) > 12)
        },
        text: "A friend is far off. {follow} follows them, {map} shows the whole floor, and {talk} talks.",
    },
];

/// The tips that need other words on a touch screen, by name.
const TOUCH_TEXTS: [(&str, &str); 4] = [
    (
        FIRST_TIP,
        "You are the @. Tap where you want to go, and hold a finger on anything to learn what it is.",
    ),
    (
        "fight",
        "A foe! Nothing moves until you do. Tap it to attack, or let {fight} fight it. Hold a finger on it to size it up.",
    ),
    (
        "ability",
        "Abilities win fights. Tap {ability_1} to aim it, and then confirm. It costs sparks, which kills win back.",
    ),
    ("explore", "Find the stairs (>). {explore} explores for you, and stops at anything that matters."),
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
        let lesson = view.party.lesson_step.as_ref().filter(|_| is_playing);
        self.seen.extend(lesson.map(|_| FIRST_TIP.into()));
        if !settings.tips || !is_playing || lesson.is_some() || game.me().is_none() {
            return self.shown = None;
        }
        if let Some(ShownTip { index, since_seq }) = self.shown {
            let (acts, applies) = (me.last_seq.saturating_sub(since_seq), TIPS[index].is_relevant(cx));
            self.seen.extend((acts > 0 || !applies).then(|| TIPS[index].name.into()));
            self.shown.take_if(|_| acts >= ACTS_SHOWN || !applies);
        }
        // Show no new tip while the hero is moving, or the steps would dismiss it unread.
        if game.pending_acts.is_empty() && !is_auto_moving {
            let more_urgent = &TIPS[..self.shown.map_or(TIPS.len(), |shown| shown.index)];
            let due = more_urgent.iter().position(|tip| !self.seen.contains(tip.name) && tip.is_relevant(cx));
            self.shown = due.map(|index| ShownTip { index, since_seq: me.last_seq }).or(self.shown);
        }
    }

    pub(super) fn dismiss(&mut self) {
        self.seen.extend(self.shown.take().map(|shown| TIPS[shown.index].name.to_owned()));
    }

    pub(super) fn text(&self, cx: Context<'_>) -> Option<&'static str> {
        let tip = &TIPS[self.shown?.index];
        let reworded = TOUCH_TEXTS.iter().find(|(name, _)| *name == tip.name && cx.settings.is_touch());
        Some(reworded.map_or(tip.text, |(_, text)| text))
    }
}
