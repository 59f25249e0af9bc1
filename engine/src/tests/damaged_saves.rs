//! A save with a valid checksum may still hold numbers that no real game reaches.

use super::*;
use crate::LoadError;

#[test]
fn a_save_with_a_level_or_experience_out_of_range_is_rejected() {
    for (level, xp) in [(0, 0), (u32::MAX, 0), (1, u32::MAX)] {
        let (mut play, [_]) = TestGame::new("1.");
        (play.game.party.level, play.game.party.xp) = (level, xp);
        assert!(matches!(Game::load(CONTENT.clone(), &play.game.save()), Err(LoadError::Damaged(_))));
    }
}

#[test]
fn no_enchantment_overflows_a_heros_damage() {
    let (mut play, [ada]) = TestGame::new("1.");
    play.game.world.items.iter_mut().for_each(|(_, item)| item.plus = u32::MAX);
    let view = Game::load(CONTENT.clone(), &play.game.save()).unwrap().view();
    assert_eq!(view.sheet(ada).unwrap().damage, (u32::MAX, u32::MAX));
}
