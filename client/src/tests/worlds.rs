//! A richer game than `room`: classes, abilities, gear, hazards and people.

use super::*;

pub(super) const ARCHER: u32 = 6;
pub(super) const PEDLAR: u32 = 7;
pub(super) const AXE: u32 = 9;
pub(super) const WAND: u32 = 10;
pub(super) const SHRINE: u32 = 11;

/// Ada, with a bow, stands at (4, 2) and Bo at (4, 3). The orc is at (7, 2), an archer at (10, 4) and a
/// pedlar at (2, 5). There is a trap at (3, 1), a lock at (5, 1), a shrine at (9, 1) and stairs at (11, 5).
pub(super) fn hall() -> Value {
    let mut hall = room();
    hall["legend"].as_object_mut().unwrap().append(legend().as_object_mut().unwrap());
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

fn legend() -> Value {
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

impl Client {
    pub(super) fn in_hall(change: impl FnOnce(&mut Value)) -> Self {
        let mut snapshot = hall();
        change(&mut snapshot);
        Self::playing(TRUE_COLOUR, snapshot)
    }

    pub(super) fn banner(&self) -> String {
        self.screen().lines().next().unwrap().to_owned()
    }

    /// The sidebar, as one line.
    pub(super) fn sidebar(&self) -> String {
        let screen = text_of(&self.render(80, 40));
        screen.lines().filter_map(|line| Some(line.rsplit_once('│')?.1.trim())).collect::<Vec<_>>().join(" ")
    }

    /// The actions that have gone to the server, as they are on the wire.
    pub(super) fn did(&mut self) -> Value {
        json!(self.acts())
    }
}

pub(super) fn at_the_hearth(snapshot: &mut Value) {
    snapshot["party"]["role"] = "hearth".into();
    snapshot["party"]["sheets"][0]["may_change_class"] = true.into();
}

/// The screens that need more than `room` has.
pub(super) fn screens_of_the_hall(environment: &str) -> Vec<(&'static str, Client)> {
    let screen = |name, keys, change: fn(&mut Value)| {
        let mut snapshot = hall();
        change(&mut snapshot);
        let mut client = Client::playing(environment, snapshot);
        client.keys(keys);
        (name, client)
    };
    vec![
        screen("aiming", "a", |_| {}),
        screen("look", "x", |_| {}),
        screen("gear", "ij", |_| {}),
        screen("weapon", "ib", |_| {}),
        screen("sheet", "c", |hall| hall["party"]["sheets"][0]["perks"] = json!(["keen"])),
        screen("perks", "+", |hall| hall["party"]["sheets"][0]["offer"] = json!(["keen", "tough"])),
        screen("hearth", "", |hall| {
            at_the_hearth(hall);
            hall["party"]["call"] = json!({"by": BO, "accepted": [BO]});
        }),
        screen("boss", "", |hall| {
            hall["legend"]["orc"]["monster"]["boss"] = true.into();
            hall["hazards"] = json!({"clouds": [[[8, 4], "gas"], [[9, 4], "gas"]],
                "marks": [{"by": ORC, "name": "chain sweep", "cells": [[4, 2], [5, 2], [6, 2], [6, 3]]}]});
        }),
        screen("summary", "", |hall| {
            (hall["status"], hall["party"]["seed"]) = ("defeat".into(), "acorn".into());
            hall["party"]["sheets"][0]["tally"] =
                json!({"kills": 12, "dealt": 140, "falls": 1, "felled_by": "troll"});
            hall["party"]["sheets"][1]["tally"] =
                json!({"kills": 3, "taken": 96, "lifts": 2, "felled_by": "fire"});
        }),
    ]
}
