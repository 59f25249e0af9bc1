use protocol::{Cue, Scene};

use super::*;
use crate::LoadError;

const RAT: &str = "[monster.test_rat]
look = { name = 'rat', glyph = 'r', color = '#a08060' }
hp = 4
damage = [1, 2]
accuracy = 70
";

const SCENE: &str = "[scene.x]\nname = 'x'\ncues = [\n";
const STAGE: &str = "[stage.fen]\norder = 45\ndepth = 4\nname = 'The Fen'\n";

#[test]
fn an_entry_adds_to_the_content_or_replaces_the_one_with_its_id() {
    let content = load_pack(&format!("{RAT}{}", RAT.replace("test_rat", "orc"))).unwrap();
    assert_eq!((content.breeds.len(), content.breeds["orc"].hp), (CONTENT.breeds.len() + 1, 4));
}

#[test]
fn a_replaced_stage_keeps_its_order_under_a_new_name() {
    let content = load_pack(&STAGE.replace("fen", "gatehouse").replace("45", "10")).unwrap();
    assert_eq!(&*content.stages["gatehouse"].name, "The Fen");
}

#[test]
fn two_files_of_a_folder_cannot_define_the_same_entry() {
    let errors = Content::with_pack(&["a.toml", "b.toml"].map(|name| TomlFile::new(name, RAT))).unwrap_err();
    let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
    assert_eq!(errors, ["b.toml, line 1: the monster `test_rat` is defined in a.toml too"]);
}

#[test]
fn each_error_names_its_file_and_line() {
    for (text, expected) in [
        (format!("{RAT}hpp = 3"), "line 6: unknown field `hpp`, expected one of `look`, `hp`"),
        (format!("{RAT}DROPS = []"), "line 6: unknown field `DROPS`, expected one of `look`, `hp`"),
        (
            format!("{RAT}\ndrops = ['heeling']"),
            "line 7: there is no item `heeling`. Did you mean `healing`?",
        ),
        (
            format!("{RAT}traits = {{ on_hit = [{{ status = ['burnin', 2] }}] }}"),
            "line 6: there is no status `burnin`",
        ),
        (
            format!("{RAT}behaviours = [{{ keep_distanse = {{}} }}]"),
            "line 6: unknown variant `keep_distanse`",
        ),
        (format!("{RAT}team = 'nuetral'"), "line 6: unknown variant `nuetral`"),
        (format!("{RAT}xp = 99999"), "line 6: numbers go up to 30000"),
        (RAT.replace("[1, 2]", "[2, 1]"), "line 4: `damage` is two numbers: the least, and then"),
        (format!("{RAT}found = {{ depths = [5, 2], weight = 1 }}"), "line 6: `depths` is two numbers"),
        (format!("{RAT}traits.on_hit = [{{ damage = [5, 2] }}]"), "line 6: `damage` is two numbers"),
        (format!("{STAGE}supplies.healing = [2, 1]"), "line 5: `healing` is two numbers"),
        (format!("{STAGE}map = '1..'"), "line 5: the map has no way on"),
        (STAGE.replace("45", "10"), "line 1: the stage `gatehouse` has the order 10 already"),
        (
            format!("{RAT}drops = ['healing potion']"),
            "line 6: there is no item `healing potion`. Did you mean `healing`?",
        ),
        (
            format!("{RAT}traits.on_hit = [{{ if.hass = 'wet' }}]"),
            "line 6: unexpected keys in table: hass, available keys: has,",
        ),
        (format!("{RAT}traits.on_hit = [{{ damage = 3 }}]"), "line 6: expected table, found integer"),
        (format!("{RAT}traits.on_hit = [{{ status = ['wet'] }}]"), "line 6: expected tuple with length 2"),
        (format!("{RAT}[[monster.testrat.behaviours]]\ndummy = {{}}"), "line 6: missing field `look`"),
        (format!("{RAT}[monster.test_rat]"), "line 6: duplicate key"),
        (RAT.replace("'#a08060'", "\"#a08060"), "line 2: invalid basic string"),
        (RAT.replace(" }", ""), "line 3: missing comma between key-value pairs"),
        (RAT.replace("hp =", "hp:"), "line 3: invalid unquoted key"),
        (
            "[stage.fen]\norder = 45\ndepth = 4\nname = 'Fen'\npalette = { wall = 'cave_wal' }".into(),
            "line 5: there is no tile `cave_wal`. Did you mean `cave_wall`?",
        ),
        (RAT.replace("70", "70%"), "line 5: string values must be quoted"),
        (format!("{SCENE}{{ do = 'wait' }}]"), "line 4: missing field `ms`"),
        (format!("{SCENE}{{ do = 'wait', ms = 1, slow = true }}]"), "line 4: there is no key `slow`"),
        (format!("{SCENE}{{ do = 'dance' }}]"), "line 4: `do` is one of"),
        (RAT.replace("hp = 4", ""), "line 1: missing field `hp`"),
        (RAT.replace("[1, 2]", "2"), "line 4: invalid type: integer `2`, expected a tuple of size 2"),
        (format!("{RAT}drops = 'healing'"), "line 6: invalid type: string \"healing\", expected a sequence"),
        (
            format!("{RAT}traits.on_hit = ['heal']"),
            "line 6: invalid type: unit variant, expected newtype variant",
        ),
        (format!("{RAT}traits.on_hit = [{{ heal = 1, push = 1 }}]"), "line 6: wanted exactly 1 element"),
        (RAT.replace("'r'", r#""\t""#), "line 1: the glyph of `test_rat` is a control character"),
        (RAT.replace("#a08060", "brown"), "line 2: \"brown\" is not a colour"),
        (RAT.replace("'r'", "'я'"), "line 1: `test_rat` needs an `ascii` glyph"),
        (RAT.replace("test_rat", "water"), "line 1: `water` is an id in the section `tile` already"),
        (format!("{SCENE}{{ do = 'hide', actor = 'a' }}]"), "line 4: the actor `a` has not been shown"),
    ] {
        assert_rejected(&text, expected);
    }
}

#[test]
fn stored_content_is_parsed_but_not_checked() {
    let pack = format!("{RAT}drops = ['heeling']\nxp = 99999");
    assert_eq!(load_pack(&pack).unwrap_err().len(), 2);
    let stored = Content::from_sources(crate::Sources { pack: vec![pack], ..CONTENT.sources().clone() });
    assert_eq!(stored.unwrap().breeds["test_rat"].xp, 99_999);
}

#[test]
fn loading_a_save_lists_the_content_that_is_missing() {
    let content = load_pack(RAT).unwrap();
    let file = TomlFile::new("a.toml", "map = '1r'\nlegend.r.monster = 'test_rat'");
    let scenario = Some(Arc::new(Scenario::parse(&file, &content).unwrap()));
    let save = Game::new(content.clone(), &Setup { scenario, ..Setup::default() }).save();
    assert!(
        matches!(Game::load(CONTENT.clone(), &save), Err(LoadError::MissingContent(ids)) if ids == ["test_rat"])
    );
    assert!(Game::load(content, &save).is_ok());
}

#[test]
fn a_save_needs_the_statuses_of_monsters_that_the_party_has_not_seen() {
    let (mut play, [_]) = TestGame::new("1#o");
    let orc = play.first_monster();
    play.game.content =
        load_pack("[status.mired]\nlook = { name = 'mired', glyph = 'm', color = '#807040' }").unwrap();
    play.add_status(orc, "mired", 5);
    let loaded = Game::load(CONTENT.clone(), &play.game.save());
    assert!(matches!(loaded, Err(LoadError::MissingContent(ids)) if ids == ["mired"]));
}

#[test]
fn every_scene_is_played_somewhere_and_its_lines_fit() {
    for (id, scene) in &CONTENT.scenes {
        let staged = CONTENT.stages.values().any(|stage| stage.scene.as_deref() == Some(id));
        assert!(staged || ["ending", "game_over"].contains(&id.as_str()), "{id} is never played");
        for cue in &scene.cues {
            let too_long = matches!(&cue.get_ref().0, Cue::Say { text, .. } if text.len() > 3 * (Scene::WIDTH as usize - 7));
            assert!(!too_long, "{cue:?}");
        }
    }
}

#[test]
fn no_scene_hides_an_actor_before_it_can_have_been_seen() {
    for (id, scene) in CONTENT.looks.iter().filter_map(|(id, look)| Some((id, look.scene.as_ref()?))) {
        for instant in scene.cues.split(|cue| matches!(cue, Cue::Say { .. } | Cue::Wait { .. })) {
            let mut shown = Vec::new();
            for cue in instant {
                match cue {
                    Cue::Show { actor, .. } => shown.push(actor),
                    Cue::Hide { actor, .. } => assert!(!shown.contains(&actor), "{actor} in {id}"),
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn a_run_cannot_start_on_a_hearth_below_the_last_floor() {
    let content = load_pack("[stage.camp]\norder = 999\ndepth = 99\nname = 'Camp'\nrole = 'hearth'").unwrap();
    let game = Game::new(content, &Setup { start_depth: Some(99), ..Setup::default() });
    assert_eq!(game.view().depth, CONTENT.max_depth());
}

#[test]
fn content_with_no_floor_to_start_on_is_rejected() {
    let stage = |(order, id)| format!("[stage.{id}]\norder = {order}\ndepth = 0\nname = 'Nowhere'\n");
    let stages: String = CONTENT.stages.keys().enumerate().map(stage).collect();
    assert!(load_pack(&stages).unwrap_err()[0].contains("a run needs a stage"));
}
