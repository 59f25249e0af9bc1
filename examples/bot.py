"""A small Torchbound bot: it fights what it sees, explores, and takes the stairs.

    pip install websockets
    python3 examples/bot.py ws://127.0.0.1:4747/ws crypt

The messages are in docs/protocol.md, and their JSON Schemas in protocol/schema/.
"""

import json
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from websockets.sync.client import connect

Json = dict[str, Any]
Cell = tuple[int, int]

STEPS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
STEPS |= {"ne": (1, -1), "se": (1, 1), "sw": (-1, 1), "nw": (-1, -1)}
SECONDS_PER_ACT = 0.05


class View:
    """What the party knows, kept current from a snapshot and the diffs after it."""

    def __init__(self) -> None:
        self.status = "playing"
        self.party: Json = {}
        self.legend: Json = {}
        self.tiles: dict[Cell, Json] = {}
        self.entities: dict[int, Json] = {}

    def apply(self, change: Json) -> None:
        self.status = change.get("status", self.status)
        self.party = change.get("party", self.party)
        self.legend |= change.get("legend", {})
        for x, y, length, kind in change.get("tiles", []):
            self.tiles |= {(x + dx, y): self.legend[kind]["tile"] for dx in range(length)}
        for gone in change.get("gone", []):
            del self.entities[gone]
        self.entities |= {entity["id"]: entity for entity in change.get("entities", [])}

    def step_towards(self, start: Cell, is_goal: Callable[[Cell], bool]) -> Json | None:
        """The first move on a shortest safe path to the nearest goal."""
        first_move = {start: ""}
        queue = deque([start])
        while queue:
            x, y = here = queue.popleft()
            for name, (dx, dy) in STEPS.items():
                cell = (x + dx, y + dy)
                if is_goal(cell):
                    return {"kind": "move", "dir": first_move[here] or name}
                tile = self.tiles.get(cell, {})
                if cell not in first_move and tile.get("walkable") and not tile.get("harmful"):
                    first_move[cell] = first_move[here] or name
                    queue.append(cell)
        return None


def choose(view: View, me: Json) -> Json | None:
    """The next action, or None while waiting for the party to take the stairs."""
    here = (me["x"], me["y"])
    call = view.party.get("call")
    if me["id"] not in (call or {}).get("accepted", []) and (call or view.tiles[here].get("stairs")):
        return {"kind": "descend"}
    monsters = [e for e in view.entities.values() if e["kind"] == "monster"]
    foes = {(m["x"], m["y"]) for m in monsters if "team" not in m}
    if call and not foes:
        return None
    return (
        view.step_towards(here, lambda cell: cell in foes)
        or view.step_towards(here, lambda cell: view.tiles.get(cell, {}).get("stairs", False))
        or view.step_towards(here, lambda cell: cell not in view.tiles)
        or {"kind": "wait"}
    )


def play(url: str, game: str) -> str:
    """Returns how the run ended."""
    view, you, seq, refused = View(), 0, 0, 0
    with connect(url, max_size=None, proxy=None) as socket:
        socket.send(json.dumps({"type": "hello", "protocol": 1, "name": "Python", "game": game}))
        for frame in socket:
            message = json.loads(frame)
            match message["type"]:
                case "error":
                    sys.exit(message["message"])
                case "welcome":
                    you = message["you"]
                case "refused":
                    refused = message["seq"]
                case "snapshot":
                    view = View()
                    view.apply(message)
                case "diff":
                    view.apply(message)
            if view.status != "playing":
                return view.status
            me = view.entities.get(you)
            if me and me["ready"] and seq <= max(me["last_seq"], refused) and (action := choose(view, me)):
                time.sleep(SECONDS_PER_ACT)
                seq += 1
                socket.send(json.dumps({"type": "act", "seq": seq, "action": action}))
    return "disconnected"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: bot.py URL GAME")
    print(play(sys.argv[1], sys.argv[2]))
