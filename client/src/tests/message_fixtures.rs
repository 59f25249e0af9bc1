//! Sample snapshots and other server messages, which tests feed to the client.

use super::*;

pub(super) const ADA: u32 = 1;
pub(super) const BO: u32 = 2;
pub(super) const ORC: u32 = 3;
pub(super) const ARCHER: u32 = 6;
pub(super) const PEDLAR: u32 = 7;
pub(super) const AXE: u32 = 9;
pub(super) const WAND: u32 = 10;
pub(super) const SHRINE: u32 = 11;
const CLEO: u32 = 20;

/// A snapshot of a room in which the heroes Ada and Bo face an orc. Ada has two potions.
pub(super) fn room() -> Value {
    let floor = json!({"walkable": true, "transparent": true, "background": "#1e1912"});
    let walls = (0..7).map(|y| json!([0, y, 13, "wall"]));
    let floors = (1..6).map(|y| json!([1, y, 11, "floor"]));
    let potion =
        |id| json!({"kind": "item", "id": id, "name": "healing potion", "look": "healing", "holder": ADA});
    json!({
        "type": "snapshot", "rev": 1, "depth": 1, "width": 13, "height": 7,
        "party": {"place": "The Gatehouse", "embers": 2, "level": 1},
        "legend": {
            "wall": {"name": "wall", "glyph": "#", "color": "#a08c70", "tile": {"background": "#4a3e30"}},
            "floor": {"name": "floor", "glyph": "·", "ascii": ".", "color": "#a89878", "tile": floor},
            "orc": {"name": "orc", "glyph": "o", "color": "#78c850"},
            "healing": {"name": "healing potion", "glyph": "!", "about": "It heals.", "item": {"heals": 66, "group": "potion"}},
        },
        "tiles": walls.chain(floors).collect::<Vec<_>>(),
        "shown": (0..7).map(|y| [0, y, 13]).collect::<Vec<_>>(),
        "entities": [
            hero(ADA, "Ada"),
            hero(BO, "Bo"),
            {"kind": "monster", "id": ORC, "name": "orc", "look": "orc", "x": 5, "y": 2, "hp": 5, "max_hp": 9,
             "mood": "hunting", "after": ADA},
            potion(4),
            potion(5),
        ],
    })
}

/// `room`, plus classes, abilities, gear and hazards. Ada, with a bow, is at (4, 2), Bo at (4, 3), the orc at
/// (7, 2), an archer at (10, 4) and a pedlar at (2, 5). A trap is at (3, 1), a lock at (5, 1), a shrine at
/// (9, 1) and the stairs at (11, 5).
pub(super) fn hall() -> Value {
    let mut hall = room();
    hall["legend"].as_object_mut().unwrap().append(hall_legend().as_object_mut().unwrap());
    hall["legend"]["healing"]["item"] = json!({"heals": 66, "group": "potion", "aim": {}, "thrown": {"range": 6, "radius": 1, "affects": "friends"}});
    let sheet = |hero, class| {
        json!({"hero": hero, "class": class, "damage": [2, 5], "accuracy": 85, "range": 7,
               "abilities": ["flare", "mend", "roar"]})
    };
    hall["party"] = json!({"place": "The Gatehouse", "embers": 2, "level": 3, "progress": 40, "gold": 60,
                           "keys": 1, "sheets": [sheet(ADA, "ranger"), sheet(BO, "warden")]});
    let tiles = [json!([3, 1, 1, "trap"]), json!([5, 1, 1, "lock"]), json!([11, 5, 1, "stairs"])];
    hall["tiles"].as_array_mut().unwrap().extend(tiles);
    let entities = hall["entities"].as_array_mut().unwrap();
    (entities[0]["sparks"], entities[0]["max_sparks"]) = (2.into(), 3.into());
    entities[1]["conditions"] = json!([{"look": "burning", "rounds": 2}]);
    entities[2]["x"] = 7.into();
    entities.extend([
        monster(ARCHER, "orc archer", (10, 4), "foe"),
        monster(PEDLAR, "pedlar", (2, 5), "neutral"),
        item(8, "bow", json!({"holder": ADA, "worn": true, "keepsake": true})),
        item(AXE, "axe", json!({"holder": ADA, "plus": 1})),
        item(WAND, "wand", json!({"holder": ADA, "charges": 3})),
        json!({"kind": "prop", "id": SHRINE, "name": "shrine", "look": "shrine", "x": 9, "y": 1, "used_by": []}),
    ]);
    hall
}

pub(super) fn changed_hall(change: impl FnOnce(&mut Value)) -> Value {
    let mut hall = hall();
    change(&mut hall);
    hall
}

fn hall_legend() -> Value {
    let ability =
        |name, about, cost, aim| json!({"name": name, "about": about, "ability": {"cost": cost, "aim": aim}});
    let class = |name, about, hp| json!({"name": name, "about": about, "class": {"hp": hp, "abilities": ["flare", "mend"]}});
    json!({
        "orc": {"name": "orc", "glyph": "o", "color": "#78c850", "about": "It hits hard.",
                "monster": {"damage": [1, 4], "accuracy": 75, "speed": 100, "buys": true}},
        "trap": {"name": "spike trap", "glyph": "^", "color": "#e06060",
                 "tile": {"walkable": true, "transparent": true, "harmful": true}},
        "lock": {"name": "locked door", "glyph": "+", "color": "#fff0a0", "tile": {"usable": true}},
        "stairs": {"name": "stairs", "glyph": ">", "color": "#ffffff",
                   "tile": {"walkable": true, "transparent": true, "stairs": true}},
        "gas": {"name": "gas", "glyph": "░", "ascii": ":", "color": "#b0f050", "tile": {"harmful": true}},
        "shrine": {"name": "shrine", "glyph": "_", "color": "#ff9cc0", "about": "It mends.", "light": 2},
        "burning": {"name": "burning", "color": "#ff7830", "about": "It hurts each round."},
        "bow": {"name": "bow", "glyph": ")", "item": {"group": "weapon", "damage": [2, 5], "range": 7}},
        "axe": {"name": "axe", "glyph": ")", "about": "It cleaves.", "item": {"group": "weapon", "damage": [3, 7], "range": 1}},
        "wand": {"name": "wand", "glyph": "/", "item": {"group": "wand", "aim": {"range": 6, "shape": "beam"}}},
        "flare": ability("Flare", "Burns all that it splashes.", 1, json!({"range": 7, "shape": "bolt", "radius": 1})),
        "mend": ability("Mend", "Heals a friend.", 2, json!({"range": 5, "affects": "friends"})),
        "roar": ability("Roar", "Scares foes.", 3, json!({"radius": 2})),
        "ranger": class("Ranger", "Shoots from afar.", 24),
        "warden": class("Warden", "Holds the front.", 30),
        "keen": {"name": "Keen", "about": "You hit more often."},
        "tough": {"name": "Tough", "about": "You have more health."},
    })
}

pub(super) fn monster(id: u32, name: &str, (x, y): (i16, i16), team: &str) -> Value {
    json!({"kind": "monster", "id": id, "name": name, "look": "orc", "x": x, "y": y, "hp": 9, "max_hp": 9, "team": team})
}

pub(super) fn item(id: u32, look: &str, mut rest: Value) -> Value {
    (rest["kind"], rest["id"], rest["name"], rest["look"]) =
        ("item".into(), id.into(), look.into(), look.into());
    rest
}

pub(super) fn at_the_hearth(snapshot: &mut Value) {
    snapshot["party"]["role"] = "hearth".into();
    snapshot["party"]["sheets"][0]["may_change_class"] = true.into();
}

/// A fully explored floor of nine rooms. Ada is in the middle room with an orc. Bo fights in the
/// north-east, and Cleo is down in the west.
pub(super) fn large_floor() -> Value {
    let mut floor = hall();
    let mut tiles: Vec<Value> = (0..45).map(|y| json!([0, y, 80, "wall"])).collect();
    for (left, top) in [1, 29, 57].into_iter().flat_map(|left| [1, 17, 33].map(|top| (left, top))) {
        tiles.extend((top..top + 11).map(|y| json!([left, y, 22, "floor"])));
    }
    tiles.extend([6, 22, 39].map(|y| json!([1, y, 78, "floor"])));
    tiles.extend((1..44).map(|y| json!([40, y, 1, "floor"])));
    tiles.extend([json!([70, 41, 1, "stairs"]), json!([25, 39, 1, "lock"]), json!([8, 4, 3, "trap"])]);
    let placed = |mut hero: Value, x: i16, y: i16, seat: u8| {
        (hero["x"], hero["y"], hero["seat"]) = (x.into(), y.into(), seat.into());
        hero
    };
    let mut cleo = placed(hero(3, "Cleo"), 5, 24, 2);
    (cleo["id"], cleo["state"], cleo["hp"]) = (CLEO.into(), "down".into(), 0.into());
    (floor["width"], floor["height"], floor["tiles"]) = (80.into(), 45.into(), tiles.into());
    floor["shown"] = (16..29).map(|y| json!([30, y, 21])).collect();
    floor["legend"]["wall"]["tile"]["remembered"] = "#4c4e62".into();
    floor["legend"]["floor"]["tile"]["remembered"] = "#3c3e50".into();
    floor["entities"] = json!([
        placed(hero(ADA, "Ada"), 40, 22, 0),
        placed(hero(BO, "Bo"), 70, 3, 1),
        monster(ORC, "orc", (45, 19), "foe"),
        item(9, "axe", json!({"x": 12, "y": 36})),
        {"kind": "prop", "id": 11, "name": "shrine of mending", "look": "shrine", "x": 34, "y": 4, "used_by": []},
        cleo,
    ]);
    floor
}

/// The `hall` snapshot, but the orc has traits and a long description, and a bat is known but out of sight.
pub(super) fn hall_with_traits() -> Value {
    let mut hall = hall();
    let orc = &mut hall["legend"]["orc"];
    orc["about"] = "It hits hard from behind a shield, so come at it from two sides, or leave it to a friend who has fire.".into();
    orc["monster"] = json!({"damage": [3, 8], "accuracy": 75, "speed": 100, "habits": [{"kind": "blocks"}]});
    orc["traits"] = json!({"flags": ["anchored"], "immune": ["burning"]});
    orc["outcomes"] = json!([{"when": "hit", "effect": {"kind": "status", "look": "burning", "rounds": 2}}]);
    hall["legend"]["bat"] = json!({"name": "bat", "glyph": "v", "monster": {"damage": [1, 2], "speed": 200}});
    hall["entities"][5]["after"] = ADA.into();
    hall
}

/// Ada is alone at (1, 2) in a hall that is 30 cells long, with stairs at its far end.
pub(super) fn long_hall() -> Value {
    let mut hall = hall();
    let walls = (0..5).map(|y| json!([0, y, 32, "wall"]));
    let floors = (1..4).map(|y| json!([1, y, 30, "floor"]));
    (hall["width"], hall["height"]) = (32.into(), 5.into());
    hall["tiles"] = walls.chain(floors).chain([json!([30, 2, 1, "stairs"])]).collect();
    hall["shown"] = (0..5).map(|y| json!([0, y, 12])).collect();
    hall["entities"] = json!([ada_at(1, 0)]);
    hall
}

/// Leaves Ada and Bo alone in the `hall`, out of any fight.
pub(super) fn calm(hall: &mut Value) {
    entities(hall).retain(|entity| entity["kind"] != "monster" && entity["kind"] != "prop");
    for hero in &mut entities(hall)[..2] {
        (hero["danger"], hero["fight"], hero["conditions"]) = (false.into(), Value::Null, json!([]));
    }
}

pub(super) fn flooded(hall: &mut Value) {
    hall["party"]["mood"] = "flood".into();
    hall["legend"]["flood"] = json!({"name": "Flooded", "color": "#70b0f0", "floor_mood": {},
        "about": "Nearly everyone is wet. Fire fails, lightning bites, and cold freezes."});
}

pub(super) fn ada_at(x: i16, last_seq: u64) -> Value {
    json!({"kind": "hero", "id": ADA, "name": "Ada", "x": x, "y": 2, "hp": 30, "max_hp": 30, "ready": true,
           "last_seq": last_seq})
}

pub(super) fn server_key() -> transport::tls::ServerKey {
    transport::tls::SelfSignedCertificate::from_seed([1; 32]).key
}

pub(super) fn hero(id: u32, name: &str) -> Value {
    json!({"kind": "hero", "id": id, "name": name, "x": 4, "y": id + 1, "hp": 30 - 7 * id, "max_hp": 30,
           "ready": true, "seat": id - 1, "danger": true, "fight": ADA})
}

pub(super) fn welcome(run: &str, you: u32) -> Value {
    json!({"type": "welcome", "protocol": 1, "game": "dungeon", "run": run, "you": you, "token": "t"})
}

pub(super) fn bo_says(text: impl Into<String>) -> Value {
    json!({"type": "chat", "from": "Bo", "text": text.into()})
}

pub(super) fn entities(snapshot: &mut Value) -> &mut Vec<Value> {
    snapshot["entities"].as_array_mut().unwrap()
}
