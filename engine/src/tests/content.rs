use protocol::{Cue, Scene};

use super::*;
use crate::LoadError;

const RAT: &str = "[monster.test_rat]
look = { name = 'rat', glyph = 'r', color = '#a08060' }
hp = 4
damage = [1, 2]
accuracy = 70
";

fn with(text: &str) -> Result<Arc<Content>, Vec<String>> {
    let mistakes = |all: Vec<_>| all.iter().map(ToString::to_string).collect();
    Content::with(&[Document::new("pack.toml", text)]).map_err(mistakes)
}

#[test]
fn an_entry_adds_to_the_content_or_replaces_the_one_with_its_id() {
    let content = with(&format!("{RAT}{}", RAT.replace("test_rat", "orc"))).unwrap();
    assert_eq!((content.breeds.len(), content.breeds["orc"].hp), (CONTENT.breeds.len() + 1, 4));
}

#[test]
fn each_mistake_is_named_with_its_file_and_line() {
    for (text, expected) in [
        (format!("{RAT}hpp = 3"), "line 6: there is no key `hpp`; the nearest is `hp`"),
        (
            format!("{RAT}\ndrops = ['heeling']"),
            "line 7: there is no item `heeling`; the nearest is `healing`",
        ),
        (
            format!("{RAT}traits = {{ on_hit = [{{ status = ['burnin', 2] }}] }}"),
            "line 6: there is no status `burnin`",
        ),
        (
            format!("{RAT}behaviours = [{{ keep_distanse = {{}} }}]"),
            "line 6: there is no choice `keep_distanse`",
        ),
        (format!("{RAT}xp = 99999"), "line 6: numbers go up to 30000"),
        (RAT.replace("[1, 2]", "[2, 1]"), "line 1: `damage` is the least, and then the most"),
        (RAT.replace("#a08060", "brown"), "line 2: \"brown\" is not a colour"),
        (RAT.replace("'r'", "'я'"), "line 1: `test_rat` needs an `ascii` glyph"),
        (RAT.replace("test_rat", "water"), "line 1: `water` is the id of a tile already"),
        (
            "[scene.x]\nname = 'x'\ncues = [\n{ do = 'hide', actor = 'a' }]".into(),
            "line 4: the actor `a` has not been shown",
        ),
    ] {
        let mistakes = with(&text).unwrap_err();
        assert!(
            mistakes.len() == 1 && mistakes[0].starts_with(&format!("pack.toml, {expected}")),
            "{mistakes:?}"
        );
    }
}

#[test]
fn a_save_whose_content_is_missing_says_which() {
    let content = with(RAT).unwrap();
    let file = Document::new("a.toml", "map = '1r'\nlegend.r.monster = 'test_rat'");
    let scenario = Some(Arc::new(Scenario::parse(&file, &content).unwrap()));
    let save = Game::new(content.clone(), &Setup { scenario, ..Setup::default() }).save();
    assert!(
        matches!(Game::load(CONTENT.clone(), &save), Err(LoadError::MissingContent(ids)) if ids == ["test_rat"])
    );
    assert!(Game::load(content, &save).is_ok());
}

#[test]
fn every_scene_is_played_somewhere_and_its_lines_fit() {
    for (id, scene) in &CONTENT.scenes {
        let staged = CONTENT.stages.values().any(|stage| stage.scene.as_ref() == Some(id));
        assert!(staged || ["ending", "game_over"].contains(&id.as_str()), "{id} is never played");
        for cue in &scene.cues {
            let too_long =
                matches!(cue.get_ref(), Cue::Say { text } if text.len() > 3 * (Scene::WIDTH as usize - 7));
            assert!(!too_long, "{cue:?}");
        }
    }
}
