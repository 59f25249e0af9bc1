use protocol::{Status, Tally};

use super::*;

fn tallies(play: &Play) -> Vec<Option<Tally>> {
    play.view().party.sheets.into_iter().map(|sheet| sheet.tally).collect()
}

fn at_the_end(mut trial: Trial) -> Vec<Tally> {
    assert!(tallies(&trial.play).iter().all(Option::is_none));
    trial.play.game.status = Status::Victory;
    tallies(&trial.play).into_iter().flatten().collect()
}

#[test]
fn the_summary_says_who_slew_mended_and_lifted() {
    let mut trial = Trial::new(["tidecaller", "warden"], "21O", 0);
    trial.learn(&"learn_buoy_up".into());
    let trial = trial.run([SetHp(Foe, 2), Use(Me, "forked_bolt", Foe), Use(Me, "undertow", Me)]);
    let mut trial = trial.run([SetHp(Friend, 9), Use(Me, "undertow", Friend), KnockDown(Friend)]);
    let me = trial.id(Me);
    levelling::change_sparks(&mut trial.play.game, me, 4);
    let tallies = at_the_end(trial.run([Use(Me, "buoy_up", Friend)]));
    let parts =
        tallies.iter().map(|tally| (tally.kills, tally.dealt, tally.healed, tally.lifts, tally.falls));
    assert_eq!(Vec::from_iter(parts), [(1, 2, 4, 1, 0), (0, 0, 0, 0, 1)]);
}

#[test]
fn a_kill_by_a_fire_or_a_dog_counts_for_the_hero_behind_it() {
    let fire = Trial::new(["kindler"; 2], "1...W", 0).run([Afflict(Foe, "burning"), Wait(1)]);
    let mut dog = Trial::new(["ranger"; 2], "1...W", 0);
    dog.learn(&"learn_whistle".into());
    for trial in [fire, dog.run([UseAt("whistle_up", 3, 0), Wait(5)])] {
        assert_eq!(at_the_end(trial)[0].kills, 1);
    }
}

#[test]
fn the_summary_names_what_felled_a_hero() {
    let deaths = [
        ("1O", Afflict(Me, "stunned"), "orc"),
        ("1.", Afflict(Me, "poisoned"), "poisoned"),
        ("1^", Walk(Dir::E), "spike trap"),
    ];
    for (map, doom, cause) in deaths {
        let mut trial = Trial::new(["warden"; 2], map, 0);
        trial.play.game.party.embers = 0;
        let play = trial.run([SetHp(Me, 1), doom, Wait(1)]).play;
        let tally = tallies(&play).remove(0).unwrap();
        assert_eq!((play.view().status, tally.taken, tally.falls), (Status::Defeat, 1, 1));
        assert_eq!(tally.felled_by.as_deref(), Some(cause));
    }
}
