use protocol::{Question, ReplayFile, ReplayPart, ServerMessage};

use super::games_scores_replays::{card, scores};
use super::*;
use crate::screens::replay::Recording;

const CHUNK_STEPS: usize = 200;
const FLOOR_STEPS: usize = 1000;

/// The game's state at `step`. Ada's health is set to `step`, so that a test can read the step on screen.
fn state(step: usize) -> Value {
    let mut state = room();
    (state["rev"], state["depth"]) = (step.into(), (1 + step / FLOOR_STEPS).into());
    (state["entities"][0]["hp"], state["entities"][0]["max_hp"]) = (step.into(), 99_999.into());
    state
}

/// The snapshot line for `step`. It is re-encoded to put the `type` field first, as a real recording does.
fn snapshot(step: usize) -> String {
    ServerMessage::parse(&state(step).to_string()).unwrap().encode() + "\n"
}

fn frame(step: usize) -> String {
    if step.is_multiple_of(FLOOR_STEPS) {
        return snapshot(step);
    }
    let mut ada = hero(ADA, "Ada");
    (ada["hp"], ada["max_hp"]) = (step.into(), 99_999.into());
    format!(r#"{{"type":"diff","rev":{step},"entities":[{ada}]}}{}"#, "\n")
}

fn chunks(steps: usize) -> Vec<String> {
    let chunk = |first: usize| {
        snapshot(first) + &(first + 1..=steps.min(first + CHUNK_STEPS)).map(frame).collect::<String>()
    };
    (0..steps).step_by(CHUNK_STEPS).map(chunk).collect()
}

fn replay_file(chunks: &[String]) -> Vec<u8> {
    let packed: Vec<_> =
        chunks.iter().map(|chunk| zstd::bulk::compress(chunk.as_bytes(), 1).unwrap()).collect();
    let card = serde_json::from_value(card("../5f0c11aa90", &["Ada", "Bo"], json!({}))).unwrap();
    ReplayFile::new(card, packed.iter().map(Vec::as_slice).collect()).encode()
}

impl Client {
    pub(super) fn watching(environment: &str, chunks: &[String]) -> Self {
        let mut client = Self::at_title(environment);
        client.handle(Event::Tick).app.watch_replay(Recording::open(&replay_file(chunks)).unwrap());
        client
    }

    /// A client that watches a replay of `steps` steps. At normal speed it plays ten steps a second.
    fn watching_steps(steps: usize) -> Self {
        Self::watching(TRUE_COLOUR, &chunks(steps))
    }

    #[track_caller]
    fn step(&self) -> usize {
        let screen = text_of(&self.render(220, 50));
        let (before, _) = screen.split_once("/99999").unwrap_or_else(|| panic!("no health on\n{screen}"));
        before.rsplit(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
    }
}

pub(super) fn screens(environment: &str) -> Vec<(&'static str, Client)> {
    let watching = || Client::watching(environment, &chunks(2500));
    vec![
        after("replays", Client::at_title(environment), |client| client.keys("r").answer(scores())),
        after("replay", watching(), |client| client.keys("5+")),
        after("replay_keys", watching(), |client| client.keys("?")),
    ]
}

#[test]
fn a_replay_plays_at_the_chosen_speed_and_needs_no_timer_when_paused_or_over() {
    let mut client = Client::watching_steps(100);
    assert_eq!(client.after(1000).step(), 11);
    assert_eq!(client.keys("++").after(1000).step(), 51);
    assert_eq!((client.keys(" ").after(5000).step(), client.app.deadline()), (51, None));
    assert_eq!((client.keys(" ").after(2000).after(5000).step(), client.app.deadline()), (100, None));
    assert_eq!(client.keys(" ").step(), 1);
}

#[test]
fn single_steps_go_both_ways_across_a_chunks_edge() {
    let mut client = Client::watching_steps(400);
    let steps: Vec<_> = "5..,,,".chars().map(|key| client.press(Key::Char(key)).step()).collect();
    assert_eq!(steps, [200, 201, 202, 201, 200, 199]);
}

#[test]
fn a_replay_seeks_by_floor_by_time_and_by_a_click() {
    let mut client = Client::watching_steps(2500);
    let steps: Vec<_> = " ]]l[[Lh]]]".chars().map(|key| client.press(Key::Char(key)).step()).collect();
    assert_eq!(steps, [1, 1000, 2000, 2100, 2000, 1000, 1600, 1500, 2000, 2500, 2500]);
    assert_eq!(client.click_on("│").step(), 1);
    assert_eq!(client.click_on("│").step(), 1000);
}

#[test]
fn any_hero_can_be_followed_through_a_seek() {
    let mut client = Client::watching(TRUE_COLOUR, &chunks(400));
    // The followed hero is drawn in reverse video, so its row tells Ada from Bo, who stands one row lower.
    let row_followed = |client: &mut Client| {
        let buffer = client.render(80, 24);
        buffer.content.iter().position(|cell| cell.symbol() == "@" && cell.fg == crate::ui::NIGHT).unwrap()
            / 80
    };
    let ada = row_followed(&mut client);
    assert_eq!(row_followed(client.press(Key::Tab).press(Key::End)), ada + 1);
    assert_eq!(row_followed(client.press(Key::Tab)), ada);
}

#[test]
fn opening_and_seeking_read_no_step_of_another_chunk() {
    let mut chunks = chunks(40_000);
    chunks[100] = chunks[100].replace(r#""rev":20002,"#, r#""rev":7,"#);
    let mut client = Client::watching(TRUE_COLOUR, &chunks);
    assert_eq!(client.press(Key::End).step(), 40_000);
    client.keys("5..").assert_shows("damaged at step 20002");
    assert_eq!(client.press(Key::Esc).keys("6").step(), 24_000);
}

#[test]
fn a_snapshot_that_repeats_a_revision_is_reported_as_damage_and_blames_no_server() {
    let mut client = Client::watching(TRUE_COLOUR, &[snapshot(0) + &frame(1) + &snapshot(1) + &frame(2)]);
    client.keys(".").assert_shows("damaged at step 2");
    client.press(Key::Esc).assert_hides("server");
}

#[test]
fn a_valid_file_with_a_damaged_chunk_says_where_the_damage_is() {
    let error = |chunks: &[String]| Recording::open(&replay_file(chunks)).err().unwrap().to_string();
    let valid = chunks(1).remove(0);
    assert_eq!(
        error(&[valid.clone(), "{".repeat(17 << 20)]),
        "unpacks to more than any replay does, in chunk 2"
    );
    assert_eq!(error(&[valid, "\n\n".into()]), "is damaged in chunk 2, which cannot be unpacked");
    assert_eq!(error(&[snapshot(0) + "{}\n"]), "is damaged at step 1");
    assert_eq!(error(&[]), "has nothing in it to watch");
}

#[test]
fn export_writes_the_same_file_under_a_safe_name_and_reports_the_path() {
    let mut client = Client::watching_steps(300);
    let (name, file) = ("torchbound-5f0c11aa.replay".into(), replay_file(&chunks(300)));
    assert_eq!(client.keys("e").requests(), [IoRequest::Export { name, file }]);
    client.app.handle_exported(Ok("here.replay".into()));
    client.assert_shows("Saved as here.replay");
}

#[test]
fn a_row_of_the_scoreboard_plays_and_closing_leads_back_to_it() {
    let mut client = Client::at_title(TRUE_COLOUR);
    let asked = client.keys("s").answer(scores()).click_on("Cy").asks().question;
    assert_eq!(asked, Question::Replay { run: "77b2e40d13".into() });
    let file = replay_file(&chunks(50));
    let part = |bytes: &[u8]| {
        Event::Received(ServerMessage::Replay(ReplayPart::new(file.len(), bytes.into())).encode())
    };
    let (first, second) = file.split_at(file.len().div_ceil(2));
    client.handle(part(first)).assert_shows("Fetching the replay… 50%");
    assert_eq!((client.handle(part(second)).step(), client.requests()), (1, vec![IoRequest::Disconnect]));
    client.press(Key::Esc).assert_shows("Cy the warden");
}

#[test]
fn a_full_run_that_ended_without_the_player_is_played_again_at_full_length() {
    let file = replay_file(&[snapshot(0) + r#"{"type":"diff","rev":1,"status":"defeat"}"# + "\n"]);
    let mut client = Client::in_room();
    client.app.set_default_length(Some("short".into()));
    client.keys("Qtca").answer(json!({"type": "error", "code": "no_game", "message": "It is gone."}));
    client.answer(serde_json::to_value(ServerMessage::Replay(ReplayPart::new(file.len(), file))).unwrap());
    assert_eq!(client.keys("A").sent_hello().length.as_deref(), Some("full"));
}
