//! Stops compiling if one of the enum variants below gains a field, which would break programs that use this
//! crate. To carry more data, add a new variant instead, and list it here.

#![expect(dead_code, reason = "it has only to compile")]

use crate::{Action, ClientMessage, Effect, Event, Habit, Question};

fn action(action: &Action) -> bool {
    matches!(
        action,
        Action::Move { dir: _, from: _, target: _ }
            | Action::PickUp { item: _ }
            | Action::Use { item: _ }
            | Action::UseAt { item: _, at: _, target: _ }
            | Action::Throw { item: _, at: _, target: _ }
            | Action::Shoot { at: _, target: _ }
            | Action::Ability { ability: _, at: _, target: _ }
            | Action::PassFire { to: _ }
            | Action::Learn { perk: _ }
            | Action::Become { class: _ }
            | Action::SetDifficulty { difficulty: _ }
            | Action::SetLength { length: _ }
            | Action::SetCustomDifficulty { difficulty: _ }
            | Action::SetChallenge { challenge: _ }
            | Action::SetLesson { lesson: _ }
            | Action::Vote { way: _ }
            | Action::Drop { item: _ }
            | Action::Give { item: _, to: _ }
            | Action::Lift { target: _ }
    )
}

fn message(message: &ClientMessage) -> bool {
    matches!(
        message,
        ClientMessage::Chat { text: _ }
            | ClientMessage::Ping { at: _ }
            | ClientMessage::Vouch { hero: _, yes: _ }
            | ClientMessage::Remove { hero: _ }
            | ClientMessage::Lock { locked: _ }
            | ClientMessage::AddCompanion { class: _ }
            | ClientMessage::DismissCompanion { hero: _ }
            | ClientMessage::Patience { ms: _ }
            | ClientMessage::Record { run: _, skip: _ }
            | ClientMessage::QuickSlots { slots: _ }
            | ClientMessage::Admit { id: _, yes: _ }
    )
}

fn question(question: &Question) -> bool {
    matches!(
        question,
        Question::Daily { day: _ }
            | Question::Replay { run: _ }
            | Question::Record { skip: _ }
            | Question::Absent { game: _, invite: _ }
    )
}

fn event(event: &Event) -> bool {
    matches!(
        event,
        Event::Attack { by: _, target: _, damage: _ }
            | Event::Hurt { target: _, damage: _, cause: _ }
            | Event::Cast { by: _, name: _, cells: _ }
            | Event::Marked { by: _, name: _ }
            | Event::Afflicted { target: _, look: _ }
            | Event::Said { by: _, text: _ }
            | Event::Note { text: _ }
            | Event::LevelUp { level: _ }
            | Event::Identified { was: _, look: _ }
            | Event::TookFire { hero: _ }
            | Event::Healed { target: _, amount: _ }
            | Event::Died { target: _ }
            | Event::Woke { target: _ }
            | Event::Fell { hero: _ }
            | Event::Lifted { hero: _, by: _, ember: _ }
            | Event::Swapped { by: _, target: _ }
            | Event::PickedUp { by: _, look: _ }
            | Event::Used { by: _, look: _ }
            | Event::Threw { by: _, look: _, at: _ }
            | Event::Dropped { by: _, look: _ }
            | Event::Gave { by: _, to: _, look: _ }
            | Event::Joined { hero: _ }
            | Event::Left { hero: _ }
            | Event::Returned { hero: _ }
            | Event::Removed { name: _ }
            | Event::Called { by: _ }
            | Event::Stayed { by: _, danger: _ }
            | Event::Arrived { depth: _ }
            | Event::Paused { by: _ }
            | Event::Unpaused { by: _ }
            | Event::PersonalNote { hero: _, text: _ }
            | Event::Alarm { hero: _, cause: _ }
    )
}

fn effect(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Damage { least: _, most: _ }
            | Effect::Strike { percent: _ }
            | Effect::Heal { percent: _ }
            | Effect::Mend { amount: _ }
            | Effect::Status { look: _, rounds: _ }
            | Effect::Charm { rounds: _ }
            | Effect::Lift { percent: _ }
            | Effect::Push { cells: _ }
            | Effect::Pull { cells: _ }
            | Effect::Sparks { change: _ }
            | Effect::Gold { change: _ }
            | Effect::Summon { rounds: _ }
            | Effect::Touch { element: _ }
            | Effect::Tile { look: _ }
            | Effect::Sting { percent: _ }
            | Effect::Cloud { look: _, rounds: _ }
    )
}

fn habit(habit: &Habit) -> bool {
    matches!(
        habit,
        Habit::Shoots { range: _ }
            | Habit::Shrouded { percent: _ }
            | Habit::Parries { look: _ }
            | Habit::Rolls { look: _ }
            | Habit::Faces { percent: _ }
            | Habit::Twinned { turns: _ }
            | Habit::Channels { look: _, damage: _ }
            | Habit::Drains { look: _ }
            | Habit::Fixates { percent: _ }
            | Habit::Bombards { damage: _ }
            | Habit::Guards { cells: _ }
            | Habit::Sweeps { cells: _ }
            | Habit::Studies { look: _, percent: _ }
    )
}
