use tactics::{AttackForecast, Caveat, Forecast, Verdict};

use crate::ui::grammar::{counted, joined};
use crate::ui::{ColoredText, FAINT, FLAME, GOOD, HARM, TEXT};

pub(super) fn describe(forecast: &Forecast) -> ColoredText {
    let outnumbered = forecast.caveats.iter().any(|caveat| matches!(caveat, Caveat::OtherFoes(_)));
    let (verdict, color) = match forecast.verdict {
        Verdict::Futile => ("Your blows cannot hurt it.", HARM),
        Verdict::OneSided => ("Its plain blows do you no harm.", TEXT),
        Verdict::Easy if outnumbered => ("Easy, if it were alone.", FLAME),
        Verdict::Costly if outnumbered => ("Costly, even if it were alone.", HARM),
        Verdict::Easy => ("An easy fight.", GOOD),
        Verdict::Costly => ("You should win, but be hurt.", FLAME),
        Verdict::Risky => ("Risky: it could fell you.", HARM),
        Verdict::Deadly => ("Deadly: blow for blow, it wins.", HARM),
    };
    let lines = [your_attack(&forecast.yours), their_attack(&forecast.theirs)].into_iter().flatten();
    let mut prose = vec![(verdict.to_owned(), color)];
    prose.extend(lines.map(|line| (line, TEXT)));
    prose.extend(forecast.is_too_close.then(|| ("Up close your shots are halved.".into(), FAINT)));
    prose.push((caveats(&forecast.caveats), FAINT));
    prose
}

fn your_attack(blows: &AttackForecast) -> Option<String> {
    let usual = blows.to_kill?.mean;
    let kill = if usual == 1 { "kills" } else { "kill" };
    Some(format!("You hit {}%: {} {kill} it.", blows.chance, counted(usual, "blow")))
}

fn their_attack(blows: &AttackForecast) -> Option<String> {
    let needed = blows.to_kill?;
    let fell = if needed.mean == 1 { "fells" } else { "fell" };
    let worst = (needed.fewest < needed.mean).then(|| format!(" as a rule, {} at worst", needed.fewest));
    let usual = counted(needed.mean, "blow");
    Some(format!("It hits {}%: {usual} {fell} you{}.", blows.chance, worst.unwrap_or_default()))
}

fn caveats(caveats: &[Caveat]) -> String {
    let name = |caveat: &Caveat| match *caveat {
        Caveat::Guard => "its guard".into(),
        Caveat::OtherFoes(count) => counted(count, "more foe"),
    };
    // The server does not describe every monster power, so the forecast always says that it omits powers.
    let names = ["powers".into()].into_iter().chain(caveats.iter().map(name));
    format!("Not counting {}.", joined(names.collect()))
}
