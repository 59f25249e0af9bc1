use protocol::{Status, Tally};

use super::*;

fn tallies(play: &TestGame) -> Vec<Option<Tally>> {
    play.view().party.sheets.into_iter().map(|sheet| sheet.tally).collect()
}

fn at_the_end(mut run: ScriptRun) -> Vec<Tally> {
    assert!(tallies(&run.play).iter().all(Option::is_none));
    run.play.game.status = Status::Victory;
    tallies(&run.play).into_iter().flatten().collect()
}

#[test]
fn the_tally_counts_each_heros_kills_healing_and_lifts() {
    let mut run = ScriptRun::new(["tidecaller", "warden"], "21O", 0);
    run.learn(&"learn_buoy_up".into());
    let run = run.play_script([SetHp(Foe, 2), Use(Me, "forked_bolt", Foe), Use(Me, "undertow", Me)]);
    let mut run = run.play_script([SetHp(Friend, 9), Use(Me, "undertow", Friend), KnockDown(Friend)]);
    let me = run.id(Me);
    levelling::change_sparks(&mut run.play.game, me, 4);
    let tallies = at_the_end(run.play_script([Use(Me, "buoy_up", Friend)]));
    let parts =
        tallies.iter().map(|tally| (tally.kills, tally.dealt, tally.healed, tally.lifts, tally.falls));
    assert_eq!(Vec::from_iter(parts), [(1, 2, 9, 1, 0), (0, 0, 0, 0, 1)]);
}

#[test]
fn a_kill_by_a_fire_or_a_dog_counts_for_the_hero_behind_it() {
    let fire = ScriptRun::new(["kindler"; 2], "1...W", 0).play_script([Inflict(Foe, "burning"), Wait(1)]);
    let mut dog = ScriptRun::new(["ranger"; 2], "1...W", 0);
    dog.learn(&"learn_whistle".into());
    for run in [fire, dog.play_script([UseAt("whistle_up", 3, 0), Wait(5)])] {
        assert_eq!(at_the_end(run)[0].kills, 1);
    }
}

#[test]
fn the_tally_names_what_downed_a_hero() {
    let deaths = [
        ("1O", Inflict(Me, "stunned"), "orc"),
        ("1.", Inflict(Me, "poisoned"), "poisoned"),
        ("1^", Walk(Dir::E), "spike trap"),
    ];
    for (map, fatal_step, cause) in deaths {
        let mut run = ScriptRun::new(["warden"; 2], map, 0);
        run.play.game.party.embers = 0;
        let play = run.play_script([SetHp(Me, 1), fatal_step, Wait(1)]).play;
        let tally = tallies(&play).remove(0).unwrap();
        assert_eq!((play.view().status, tally.taken, tally.falls), (Status::Defeat, 1, 1));
        assert_eq!(tally.felled_by.as_deref(), Some(cause));
    }
}
