"""Times libtcod's C functions, in microseconds, on the same map as speed/sight_and_paths.rs."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from tcod import libtcodpy
from tcod.cffi import lib

ROWS = Path(__file__).with_name("rooms.txt").read_text().split()
OPEN = [(x, y) for y, row in enumerate(ROWS) for x, char in enumerate(row) if char == "."]


def microseconds(work: Callable[[int, int], object]) -> float:
    origins, passes = OPEN[::8], []
    for _ in range(51):
        start = time.perf_counter()
        for x, y in origins:
            work(x, y)
        passes.append((time.perf_counter() - start) * 1e6 / len(origins))
    return statistics.median(passes)


def main() -> None:
    floor = lib.TCOD_map_new(len(ROWS[0]), len(ROWS))
    for x, y in OPEN:
        lib.TCOD_map_set_properties(floor, x, y, True, True)
    paths, symmetric = lib.TCOD_dijkstra_new(floor, 1.0), libtcodpy.FOV_SYMMETRIC_SHADOWCAST
    overhead = microseconds(lambda x, y: lib.TCOD_map_is_walkable(floor, x, y))
    sight = microseconds(lambda x, y: lib.TCOD_map_compute_fov(floor, x, y, 10, True, symmetric))
    print("sight", sight - overhead)
    print("distances", microseconds(lambda x, y: lib.TCOD_dijkstra_compute(paths, x, y)) - overhead)


if __name__ == "__main__":
    main()
