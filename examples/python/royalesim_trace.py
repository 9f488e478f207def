"""Plays random matches in a third party's engine, the `royalesim` 0.1.42 wheel, and logs them.

    pip install royalesim==0.1.42
    python3 examples/python/royalesim_trace.py | twinstep audit -

The format is in docs/laws/traces.md. Every input that is logged (mode, speed, target) comes from
the state that the engine reports. One worked out from how far a unit moved would hide wrong moves.
"""

import argparse
import gzip
import json
import math
import random
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import royalesim

Json = dict[str, Any]

WHEEL: Any = royalesim  # It has no type stubs.
SCALE = WHEEL.SUBTILE_PER_MILLITILE  # The wheel's lengths in one of ours.
TABLES = json.loads(WHEEL.EMBEDDED_CARDS_JSON)
RIVER_AND_BANKS = range(29, 35)  # Rows of cells.

# A deck has a card from each of four groups, and four of any kind.
GROUPS = [
    ["Rage", "RageBarbarian"],
    ["Freeze", "Zap", "IceWizard", "Snowball"],
    ["Minions", "MinionHorde", "Bats", "Balloon", "BabyDragon", "LavaHound"],
    ["Skeletons", "SkeletonArmy", "GoblinGang", "Barbarians"],
    ["Cannon", "Tesla", "Tombstone", "InfernoTower", "BombTower"],
    ["HogRider", "RoyalHogs", "Prince", "DarkPrince"],
]
# Its charm turns a unit to the other side, where the wheel gives it a uid that may be in use.
CHARMER = "SuperEliteArcher"


def random_deck(rng: random.Random, cards: list[str]) -> list[int]:
    deck = [rng.choice(group) for group in rng.sample(GROUPS, 4)]
    deck += rng.sample([card for card in cards if card not in [*deck, CHARMER]], 4)
    return [cards.index(card) for card in deck]


def random_plays(rng: random.Random, entities: dict[int, Json]) -> list[tuple[int, ...]]:
    """Each side tries a card about once a second. The wheel refuses what is not legal."""
    plays: list[tuple[int, ...]] = []
    for side in (0, 1):
        if rng.random() < 0.05:
            x, y = rng.randrange(18000), rng.randrange(15000) + 17000 * side
            units = [entity for entity in entities.values() if "nodes" in entity]
            if units and rng.random() < 0.5:
                x, y = rng.choice(units)["pos"]  # So that spells hit, and crowds form.
            plays.append((side, rng.randrange(WHEEL.HAND_SIZE), x * SCALE, y * SCALE))
    return plays


def read_entities(battle: Any, state: Json, types: list[str]) -> dict[int, Json]:  # noqa: ANN401
    """Joins the wheel's three reports, by uid."""
    entities = {}
    for row in state["entities"]:
        entity = dict(zip(WHEEL.ENTITY_FIELDS, row, strict=True))
        flags = entity["status_flags"]
        entities[entity["uid"]] = entity | {
            # The wheel can put a unit on the far edge, which is off our board by 1.
            "pos": [min(entity["x"] // SCALE, 17999), min(entity["y"] // SCALE, 31999)],
            "radius": entity["radius"] // SCALE,
            "stats": TABLES["units"][types[entity["unit_type"]]],
            "status": [name for bit, name in enumerate(WHEEL.STATUS_BITS) if flags >> bit & 1],
            # A buff is reported under the names of all that act alike.
            "buffs": [TABLES["buffs"].get(names.split("|")[0], {}) for names, _ in entity["buffs"]],
        }
    for uid, _, _, _, deploy_ms, speed, nodes in battle.debug_units():
        entities[uid] |= {"deploy_ms": deploy_ms, "speed": speed // SCALE, "nodes": nodes}
    for uid, offset, *vectors in battle.debug_contact():
        entities[uid] |= {"offset": offset, "segment": vectors[:2], "facing": vectors[2:]}
    return entities


def leaps_next(old: Json, new: Json) -> bool:
    """The wheel shows a hop only in the path: it shrinks to one node across the water."""
    if not new["stats"]["jump"] or len(new["nodes"]) != 1:
        return False
    if old["nodes"] == new["nodes"]:
        return bool(old.get("leaps_next"))
    col, row = new["nodes"][0]
    # A walker's last node is the first of its old path, and lies within 1000 plus a diagonal.
    far = math.dist(new["pos"], (500 * col + 250, 500 * row + 250)) > 1000 + math.hypot(500, 500)
    return row in RIVER_AND_BANKS and (far or (col, row) in old["nodes"][1:])


def dashes(old: Json, new: Json, target: Json | None) -> bool:
    """The wheel does not report a dash. It runs from the card's dash range to the first swing."""
    dash = new["stats"]["dash"]
    if not dash or not target or new["attack_phase"]:
        return False
    if old.get("dashes") and old["target_uid"] == new["target_uid"]:
        return True
    gap = math.dist(old["pos"], target["pos"]) - target["radius"]
    return bool(dash["min_range_milli"] <= gap <= dash["max_range_milli"])


def remember(old: Json, new: Json, target: Json | None) -> None:
    """Adds to a unit's report what it takes more than one report to know."""
    new["leaps_next"] = leaps_next(old, new)
    new["dashes"] = dashes(old, new, target)
    new["in_tornado"] = any(buff.get("attract_percentage") for buff in old["buffs"])
    new["hold_ticks"] = new["stun_ticks"] and max(new["stun_ticks"], old.get("hold_ticks", 0))


def mode(old: Json, new: Json) -> str:
    """The mode of the tick between two reports. Spells land and timers run after the moves."""
    stats = new["stats"]
    if "underground" in old["status"]:
        return "tunnelling"
    if old.get("leaps_next"):
        return "leaping"
    if old["knockback_ticks"] or (new["knockback_ticks"] and stats["attack_pushback_milli"]):
        return "knocked"  # A recoil starts in the tick of the shot.
    pulled = new["in_tornado"] or old.get("in_tornado")  # The pull outlasts the buff by a tick.
    waits_in_formation = old["deploy_ms"] > (stats["deploy_time_ms"] or 0)
    if pulled or waits_in_formation or new["dashes"]:
        return "other"
    if old["deploy_ms"] > 0:
        return "deploying"
    if old["stun_ticks"]:
        return "held"
    # The phase is cleared after the moves by a knockback, and by the end of a swing at nothing.
    cleared = new["knockback_ticks"] or (new["target_uid"] < 0 and not new["nodes"])
    return "attacking" if new["attack_phase"] or (old["attack_phase"] and cleared) else "walking"


def mover(unit: Json) -> str:
    if unit["flying"] and "grounded" not in unit["status"]:
        return "flyer"
    if unit["stats"]["jump"]:
        return "jumper"
    return "hoverer" if unit["stats"]["hovering"] else "walker"


def body(old: Json, new: Json) -> Json:
    """An entity as the trace has it, from its reports before and after the tick."""
    stats = new["stats"]
    logged = {"id": new["uid"], "side": new["team"], "pos": new["pos"], "radius": new["radius"]}
    logged |= {"mass": stats["mass"] or 0, "name": stats["name"]}  # The name is for people.
    if "nodes" not in new:
        return logged | {"static": True}

    buffs = [buff.get("speed_multiplier_raw") or 100 for buff in old["buffs"]]
    up, down = max([100, *buffs]), -min([0, *buffs])
    speed = max(0, 100 - down) * (up * new["speed"] // 100) // 100
    charged = "charged" in old["status"]
    if charged:
        speed = speed * stats["charge"]["charge_speed_multiplier_percent"] // 100
    hold = old.get("hold_ticks", 0)  # A freeze and a stun are one buff. A stun is the short one.
    tags = {"rage": up > 100, "slow": 0 < down < 100, "freeze": hold > 10, "stun": 0 < hold <= 10}

    logged |= {"mover": mover(new), "mode": mode(old, new), "speed": speed, "charged": charged}
    logged |= {"stomps": bool(stats["stop_movement_after_ms"])}
    logged |= {key: new[key] for key in ("facing", "offset", "segment", "nodes")}
    logged |= {"situations": [tag for tag, applies in tags.items() if applies]}
    if new["target_uid"] >= 0:  # It is -1 on the way to a tower that is out of sight.
        continuous = "VariableDamage2" in stats["raw"]
        reach = (stats["range_milli"] or 0) + new["radius"] - 500 * continuous
        logged |= {"target": new["target_uid"], "reach": max(0, reach)}
    return logged


def bodies(earlier: dict[int, Json], later: dict[int, Json]) -> Iterator[Json]:
    for uid, new in (earlier | later).items():
        old = earlier.get(uid, new)
        # A building falls after the moves, so it still belongs in the frame of its last tick.
        present = uid in later or "nodes" not in new
        if present and new["radius"] and new["mount_uid"] < 0:  # Nothing touches a rider.
            yield body(old, new)


def trace(seed: int, ticks: int) -> Iterator[Json]:
    """The header and the frames of one match."""
    rng = random.Random(seed)
    battle = WHEEL.Battle(None, [[0, 1, 2], [0, 1, 2]])
    cards = [row[0] for row in json.loads(battle.catalogue_json())]
    types = json.loads(battle.unit_types_json())
    battle.reset(seed, [random_deck(rng, cards), random_deck(rng, cards)], 1, 0, None, None, [])
    yield {"trace": 1, "source": f"royalesim {version('royalesim')}, seed {seed}"}
    earlier: dict[int, Json] = {}
    for _ in range(ticks):
        battle.step(random_plays(rng, earlier), 1)
        state = json.loads(battle.state_json())
        if state["game_over"]:
            return
        found = read_entities(battle, state, types)
        # A uid counts within its side. Creation order is that of first sight, side 0 first.
        by_side = sorted(found, key=lambda uid: (found[uid]["team"], uid))
        later = {uid: found[uid] for uid in [*earlier, *by_side] if uid in found}
        for uid, new in later.items():
            if "nodes" in new:
                remember(earlier.get(uid, new), new, earlier.get(new["target_uid"]))
        yield {"tick": state["tick"], "bodies": list(bodies(earlier, later))}
        earlier = later


def main() -> None:
    parser = argparse.ArgumentParser(description="Logs random matches of royalesim as traces.")
    parser.add_argument("--seed", type=int, default=1, help="the first match's seed (default 1)")
    parser.add_argument("--matches", type=int, default=1, help="how many to play (default 1)")
    parser.add_argument("--ticks", type=int, default=6000, help="stop a match after this many")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write DIR/match-SEED.jsonl.gz")
    args = parser.parse_args()
    for seed in range(args.seed, args.seed + args.matches):
        lines = (json.dumps(line, separators=(",", ":")) + "\n" for line in trace(seed, args.ticks))
        if args.out is None:
            sys.stdout.writelines(lines)
            continue
        args.out.mkdir(parents=True, exist_ok=True)
        partial = args.out / f".match-{seed}.partial"
        with gzip.open(partial, "wt", compresslevel=1) as file:
            file.writelines(lines)
        partial.replace(args.out / f"match-{seed}.jsonl.gz")


if __name__ == "__main__":
    main()
