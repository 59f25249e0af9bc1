//! The choices on the hearth's screen.

use protocol::{Action, Difficulty, Hero, HeroState};
use ratatui::prelude::{Span, Stylize};

use crate::event::TunnelStatus;
use crate::input::Key;
use crate::screens::game::menus::{hero_building, ladder};
use crate::screens::game::text::hardness;
use crate::screens::game::{Context, HostOptions, Intent, MenuId, Sharing};
use crate::ui::{ColoredText, FAINT, FLAME, GOOD, TEXT};

pub(super) struct Row {
    pub key: Option<char>,
    pub label: &'static str,
    pub control: Control,
    pub detail: ColoredText,
}

pub(super) enum Control {
    Switch { options: Vec<(String, Action)>, chosen: usize },
    Button(String, Intent),
}

const CLASS: &str = "Class";
const RUNG: &str = "Rung";
pub(super) const READY: &str = "Ready";

impl Row {
    /// `current` is the action that would leave things as they are.
    fn switch(
        cx: Context<'_>,
        key: Option<char>,
        label: &'static str,
        options: Vec<(String, Action)>,
        current: &Action,
    ) -> Self {
        let position = |action: &Action| options.iter().position(|(_, own)| own == action);
        // A choice that the server has yet to answer counts, so that quick presses add up.
        let pending = cx.game.pending_acts.iter().rev().find_map(|act| position(&act.action));
        let chosen = pending.or(position(current)).unwrap_or(0);
        Self { key, label, control: Control::Switch { options, chosen }, detail: Vec::new() }
    }

    fn button(key: Option<char>, label: &'static str, words: impl Into<String>, intent: Intent) -> Self {
        Self { key, label, control: Control::Button(words.into(), intent), detail: Vec::new() }
    }

    fn explained(mut self, text: impl Into<String>) -> Self {
        self.detail.push((text.into(), if self.detail.is_empty() { TEXT } else { FAINT }));
        self
    }

    pub(super) fn choose(&self, option: usize) -> Intent {
        match &self.control {
            Control::Switch { options, chosen } if option != *chosen => {
                options.get(option).map_or(Intent::Nothing, |(_, action)| Intent::Act(action.clone()))
            }
            _ => Intent::Nothing,
        }
    }

    pub(super) fn cycle(&self, by: isize) -> Intent {
        let Control::Switch { options, chosen } = &self.control else { return Intent::Nothing };
        self.choose((chosen + options.len()).saturating_add_signed(by) % options.len().max(1))
    }

    /// On the row of classes, the letters from `a` on choose them, as in the menu for a player who joins late.
    pub(super) fn choose_by_letter(&self, key: Key) -> Option<Intent> {
        let Control::Switch { options, .. } = &self.control else { return None };
        let option = ('a'..='z').take(options.len()).position(|letter| key == Key::Char(letter))?;
        (self.label == CLASS).then(|| self.choose(option))
    }

    /// What the key that is shown before the row does, from any row.
    pub(super) fn shortcut(&self, key: Key) -> Option<Intent> {
        let letter = key.char()?;
        match &self.control {
            _ if self.key != Some(letter) => None,
            Control::Switch { .. } if self.label == RUNG => Some(Intent::Menu(MenuId::Ladder)),
            Control::Switch { .. } => Some(self.cycle(-1)),
            Control::Button(_, intent) => Some(intent.clone()),
        }
    }
}

/// The last row is the one for getting ready.
pub(super) fn all(cx: Context<'_>, sharing: &Sharing) -> Vec<Row> {
    let run = [Some(difficulty(cx)), length(cx), rung(cx), lesson(cx)].into_iter().flatten();
    let perk = cx.has_perk_offer().then(|| {
        Row::button(Some('+'), "Perks", format!("choose {}", cx.offer_name()), Intent::Menu(MenuId::Perks))
            .explained("Your hero starts at a higher level, and has a choice to make.")
    });
    let companions = Row::button(
        perk.is_none().then_some('+'),
        "Companions",
        "add or dismiss",
        Intent::Menu(MenuId::Companions),
    )
    .explained("A companion is a hero whom the computer plays at your side.");
    let invite = sharing.best_link().map(|link| {
        Row::button(Some('I'), "Invite", "copy the link, or show a QR code", Intent::Menu(MenuId::Invite))
            .explained(sharing.reach_in_words(&link.reach))
            .explained("Friends can also join after the party has set out.")
    });
    let backup = (cx.settings.page.is_some() && sharing.personal_link.is_some()).then(|| {
        Row::button(None, "Your hero", "keep it safe", Intent::RequestPersonalLink { revoke: false })
            .explained("A browser can forget who you are. Save this, and your heroes come back anywhere.")
    });
    let run = run.filter(|_| !cx.view.party.resting);
    class(cx)
        .into_iter()
        .chain(run)
        .chain(perk)
        .chain([companions])
        .chain(invite)
        .chain(backup)
        .chain(sharing.host.as_ref().map(internet))
        .chain([ready(cx)])
        .collect()
}

fn class(cx @ Context { view, .. }: Context<'_>) -> Option<Row> {
    let own = &cx.sheet()?.class;
    let classes = hero_building::toughest_first(view);
    let options =
        classes.iter().map(|(kind, look)| (look.name.to_string(), Action::Become { class: (*kind).clone() }));
    let row = Row::switch(cx, None, CLASS, options.collect(), &Action::Become { class: own.clone() });
    let look = view.look(own)?;
    let mut detail = hero_building::class_detail(view, look);
    if let Some((first, _)) = detail.first_mut() {
        let advice = if classes.first().is_some_and(|(kind, _)| *kind == own) {
            ", and the easiest to start with"
        } else {
            ""
        };
        *first = format!("{}, with {} health{advice}. {first}", look.name, hero_building::max_hp(view, look));
    }
    Some(Row { detail, ..row })
}

fn difficulty(cx @ Context { view, .. }: Context<'_>) -> Row {
    let set = |difficulty| Action::SetDifficulty { difficulty };
    let built_in = [("easy", Difficulty::Easy), ("normal", Difficulty::Normal), ("hard", Difficulty::Hard)];
    let set_custom = |id: &protocol::Kind| Action::SetCustomDifficulty { difficulty: id.clone() };
    let added = view.legend.iter().filter(|(_, look)| look.difficulty.is_some());
    let added = added.map(|(id, look)| (look.name.to_string(), set_custom(id)));
    let options = built_in.map(|(name, difficulty)| (name.into(), set(difficulty))).into_iter().chain(added);
    let current = view.party.custom_difficulty.as_ref().map_or(set(view.party.difficulty), set_custom);
    let meaning = match (hardness::custom(view), view.party.difficulty) {
        (Some(look), _) => &*look.about,
        (_, Difficulty::Easy) => "Weaker monsters, and more embers. Start here.",
        (_, Difficulty::Hard) => "Stronger monsters, and fewer embers.",
        _ if !view.party.rungs.is_empty() => {
            "The ladder stands on normal, so another difficulty leaves the rung."
        }
        _ => "Careful play wins about half of its runs. If you are new, try easy.",
    };
    Row::switch(cx, Some('D'), "Difficulty", options.collect(), &current).explained(meaning)
}

fn length(cx: Context<'_>) -> Option<Row> {
    let route = &cx.view.route;
    let current =
        route.lengths.iter().find(|it| it.id == route.length).filter(|_| route.lengths.len() > 1)?;
    let set = |length: &protocol::Length| Action::SetLength { length: length.id.clone() };
    let options = route.lengths.iter().map(|length| (length.name.to_lowercase(), set(length)));
    Some(Row::switch(cx, Some('L'), "Length", options.collect(), &set(current)).explained(&*current.about))
}

fn rung(cx @ Context { view, .. }: Context<'_>) -> Option<Row> {
    let (rungs, top, current) = (ladder::rungs(view), ladder::top_rung(cx), view.party.rungs.len());
    let name = |number: u32| if number == 0 { "none".into() } else { number.to_string() };
    let options = (0..=top)
        .take(1 + rungs.len())
        .map(|challenge| (name(challenge), Action::SetChallenge { challenge }));
    let current_action = Action::SetChallenge { challenge: current as u32 };
    let mut row = Row::switch(cx, Some('R'), RUNG, options.collect(), &current_action);
    row =
        row.explained("Each rung of the ladder adds a rule that makes normal harder. A win opens the next.");
    row.detail.splice(
        ..0,
        rungs.iter().take(current).rev().map(|(_, look)| (format!("{}: {}", look.name, look.about), FLAME)),
    );
    (!rungs.is_empty() && (top > 0 || current > 0)).then_some(row)
}

fn lesson(cx: Context<'_>) -> Option<Row> {
    let party = &cx.view.party;
    let chosen = party.lessons.iter().find(|it| Some(&it.id) == party.next_lesson.as_ref());
    let shown = chosen.or(party.lessons.first())?;
    let lessons = party.lessons.iter().map(|it| (format!("{} first", it.name), Some(it.id.clone())));
    let options = [("none".into(), None)].into_iter().chain(lessons);
    let options = options.map(|(name, lesson)| (name, Action::SetLesson { lesson })).collect();
    let current = Action::SetLesson { lesson: party.next_lesson.clone() };
    Some(Row::switch(cx, Some('N'), "Lesson", options, &current).explained(&*shown.about))
}

fn internet(host: &HostOptions) -> Row {
    let invitation = Intent::Menu(MenuId::Invite);
    let (words, intent) = match host.tunnel {
        TunnelStatus::Closed => ("let in friends who are elsewhere", host.open_tunnel()),
        TunnelStatus::Opening => ("opening…", invitation),
        TunnelStatus::Open(_) => ("open", invitation),
        TunnelStatus::Retrying(_) => ("not open: see why", invitation),
    };
    let about = match &host.tunnel_service {
        Some(service) => format!(
            "A tunnel through {service} gives a link that works anywhere. That service can see the traffic."
        ),
        None => "A tunnel gives a link that works anywhere. It needs cloudflared or ssh.".into(),
    };
    Row { detail: host.tunnel_progress(), ..Row::button(Some('E'), "Internet", words, intent) }
        .explained(about)
}

fn ready(cx: Context<'_>) -> Row {
    let goal = if cx.view.party.next_lesson.is_some() { "start the lesson" } else { "set out" };
    let (key, words, action) = match cx.has_accepted_call(cx.me.id) {
        true => ('<', "I am not ready after all".into(), Action::Stay),
        false => ('>', format!("I am ready to {goal}"), Action::Descend),
    };
    Row::button(Some(key), READY, words, Intent::Act(action))
        .explained("The party leaves as soon as everyone here is ready.")
        .explained("If you expect friends, wait until they are listed above.")
}

pub(super) fn hero_state(cx: Context<'_>, hero: &Hero) -> Span<'static> {
    match () {
        () if cx.game.is_offline(hero.id) => "offline".fg(FAINT),
        () if hero.state == HeroState::Away => "away".fg(FAINT),
        () if cx.has_accepted_call(hero.id) => "ready".fg(GOOD),
        () if cx.game.is_companion(hero.id) => "bot".fg(FAINT),
        () if hero.id == cx.me.id => "you".fg(FAINT),
        () => Span::default(),
    }
}
