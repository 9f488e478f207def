//! The branches and comparisons of the skirmish law that an observer hears about.

crate::rules! {
    /// The rules of a route request.
    ROUTE_RULES {
        GRAZE = "leg.grazes", "2", "the leg touches a footprint's corner and does not pass through";
        ANCHOR_OWN = "anchor.own", "3.1", "the point's own cell is its anchor";
        ANCHOR_BESIDE = "anchor.beside", "3.1", "a cell beside the point's is its anchor";
        ANCHOR_TIE = "anchor.tie", "3.1", "two centres are as near, and the lower index wins";
        ANCHOR_HIDDEN = "anchor.hidden", "3.1", "a cell is not blocked, but the leg to its centre is not clear";
        NO_ANCHOR = "anchor.none", "3.1", "the point has no anchor, so the attempt fails";
        CLOSE = "search.close", "3.2", "the open cell with the lowest f is closed";
        CLOSE_BY_H = "search.tie.h", "3.2", "of the cells with the lowest f, the one with the lowest h is closed";
        CLOSE_BY_INDEX = "search.tie.index", "3.2", "of the cells with the lowest f and h, the lowest index is closed";
        CORNER_BARRED = "search.corner", "3.2", "a diagonal is barred by a blocked cell beside it";
        IMPROVED = "search.improved", "3.2", "an open cell takes a cheaper parent";
        ONE_CELL = "search.one_cell", "3.2", "the two anchors are one cell";
        EXHAUSTED = "search.exhausted", "3.2", "no cell is open, so the attempt fails";
        PULL_BLOCKED = "pull.blocked", "3.3", "the shortcut is not clear, so the point before is kept";
        PULL_CROWDED = "pull.crowded", "3.3", "the shortcut is more crowded, so the point before is kept";
        PULLED = "pull.goal", "3.3", "the goal is the last corner";
        WEIGHTED = "soft.weighted", "4.1", "the straight way is crowded, so attempts are weighted";
        UNWEIGHTED = "soft.unweighted", "4.1", "the straight way is not crowded";
        FRIEND = "hard.friend", "4.2", "a friend near the goal has a footprint";
        FRIEND_FAR = "hard.friend.far", "4.2", "a friend is too far from the goal to have a footprint";
        FRIEND_AT_START = "hard.friend.start", "4.2", "a friend's footprint is left out: the start is inside";
        FRIEND_AT_GOAL = "hard.friend.goal", "4.2", "a friend's footprint is left out: the goal is inside";
        HARD_TAKEN = "hard.taken", "4.2", "the attempt round the friends is the answer";
        HARD_FAILED = "hard.failed", "4.2", "the attempt round the friends failed";
        HARD_REFUSED = "hard.refused", "4.2", "the attempt round the friends is refused as a detour";
    }
    /// The rules of a fight, beside those of its requests.
    FIGHT_RULES {
        APPEARS = "unit.appears", "5.1", "a unit appears";
        LEAVES = "unit.leaves", "5.1", "a unit is gone";
        BARRIER_COMES = "barrier.comes", "5.1", "a barrier appears";
        BARRIER_GOES = "barrier.goes", "5.1", "a barrier is gone";
        ORDERED = "order", "5.1", "an order sets the unit's goal and refreshes it";
        ORDER_SAME = "order.same", "5.1", "an order names the goal that the unit has";
        ORDER_ABSENT = "order.absent", "5.1", "an order names a unit that is not present";
        STAMPED = "density.stamped", "5.1", "the density grid is stamped afresh";
        ARRIVED = "arrived", "5.2", "the unit has arrived, so it is refreshed and its corners are cleared";
        STEERING_ONLY = "plan.never", "5.3", "no unit replans";
        DRIFTED = "plan.drift", "5.3", "the unit replans: its goal has drifted";
        TOO_SOON = "plan.too_soon", "5.3", "the unit's last plan is too recent for its turn";
        STALE_NEW = "plan.stale.none", "5.3", "the unit replans: it has no plan";
        STALE_FAILED = "plan.stale.failed", "5.3", "the unit replans: its plan failed";
        STALE_BODIES = "plan.stale.bodies", "5.3", "the unit replans: body routing is on";
        STALE_BARRIER = "plan.stale.barrier", "5.3", "the unit replans: a barrier came or went";
        STALE_SIGHT = "plan.stale.sight", "5.3", "the unit replans: the leg to its aim is not clear";
        STICKS = "plan.sticks", "5.3", "the path is not stale, so it stays";
        SHIFTED = "shift", "5.3", "a corner is shifted sideways";
        SHIFT_OFF = "shift.off_arena", "5.3", "a corner stays: it would leave the arena";
        SHIFT_IN = "shift.leg_in", "5.3", "a corner stays: the leg to it would not be clear";
        SHIFT_OUT = "shift.leg_out", "5.3", "a corner stays: the leg from it would not be clear";
        HOLDS = "holds", "5.4", "the parked unit holds";
        PASSED = "corner.passed", "5.4", "the first corner is removed";
        CORNER_KEPT = "corner.kept", "5.4", "the first corner is near, but the leg to what follows is not clear";
        SEEK = "seek", "5.5", "the unit seeks its aim";
        SEEK_SLOW = "seek.slow", "5.5", "the unit slows down near its goal";
        SEEK_SHORT = "seek.short", "5.5", "the corner is nearer than the unit's speed";
        SHARE = "share", "5.5", "a neighbour overlaps the unit, and gives a share";
        SHARE_COINCIDENT = "share.coincident", "5.5", "a neighbour stands on the unit, and their ids part them";
        STEP_CAPPED = "step.capped", "5.5", "the step is cut to the unit's speed";
        CLAMPED = "step.clamped", "5.5", "the step is stopped by the arena's edge";
        WALKS_OUT = "step.inside", "5.5", "a footprint that the unit is inside does not stop it";
        MOVED = "step", "5.5", "the leg of the step is clear";
        SLID_FIRST = "slide.first", "5.5", "the step is barred, so only its longer part is taken";
        SLID_SECOND = "slide.second", "5.5", "the step and its longer part are barred, so only its other part, if any, is taken";
        STUCK = "slide.none", "5.5", "no leg is clear, so the unit stays";
        RESUMED = "probe.closer", "5.6", "the probe got the unit closer, so it resumes";
        PROBE_FAILED = "probe.no_closer", "5.6", "the probe got the unit no closer";
        CLOSEST = "closest", "5.6", "a new closest approach";
        STALLED = "stalled", "5.6", "no new closest approach";
        PARKED = "parked", "5.6", "the unit is parked";
    }
}

crate::boundaries! {
    /// The boundaries of a route request.
    ROUTE_BOUNDARIES {
        INSIDE_LO_X = "inside.lo.x", "2", "lo.x < p.x";
        INSIDE_HI_X = "inside.hi.x", "2", "p.x < hi.x";
        INSIDE_LO_Y = "inside.lo.y", "2", "lo.y < p.y";
        INSIDE_HI_Y = "inside.hi.y", "2", "p.y < hi.y";
        LEG_LO_X = "leg.lo.x", "2", "lo.x < max(a.x, b.x)";
        LEG_HI_X = "leg.hi.x", "2", "min(a.x, b.x) < hi.x";
        LEG_LO_Y = "leg.lo.y", "2", "lo.y < max(a.y, b.y)";
        LEG_HI_Y = "leg.hi.y", "2", "min(a.y, b.y) < hi.y";
        CROSS_LEAST = "leg.cross.least", "2", "the least cross < 0";
        CROSS_GREATEST = "leg.cross.greatest", "2", "0 < the greatest cross";
        CHEAPER = "search.cheaper", "3.2", "the new g < the old g", [0],
            "g moves in whole steps, so only a tie is aimed at; the rule search.improved is below it";
        SHORTCUT_CROWD = "pull.crowd", "3.3", "the shortcut's crowd ≤ the way's", [-5, 0, 5],
            "every density is a multiple of 5";
        CROWDED = "soft.crowd", "4.1", "300 < crowd(start, goal)", [-5, 0, 5],
            "every density is a multiple of 5";
        NEAR_GOAL = "hard.near", "4.2", "len(q − goal) ≤ 48000";
        DETOUR = "hard.detour", "4.2", "16 · len(goal − start) < 10 · length", [-2, 0, 2],
            "both sides are even";
    }
    /// The boundaries of a fight, beside those of its requests.
    FIGHT_BOUNDARIES {
        FROM = "present.from", "5.1", "from ≤ tick";
        UNTIL = "present.until", "5.1", "tick < until";
        ARRIVAL = "arrival", "5.2", "len(goal − pos) ≤ 1000";
        DRIFT = "plan.drift", "5.3", "9000 < len(goal − the plan's goal)";
        AGE = "plan.age", "5.3", "6 ≤ tick − the plan's tick";
        CHANGE_AFTER = "plan.barrier.after", "5.3", "the plan's tick < a barrier's from or until";
        CHANGE_BY_NOW = "plan.barrier.by_now", "5.3", "a barrier's from or until ≤ tick";
        SHIFT_LOW = "shift.edge.low", "5.3", "0 ≤ a coordinate of k′";
        SHIFT_HIGH = "shift.edge.high", "5.3", "a coordinate of k′ < W or H";
        CORNER_NEAR = "corner.near", "5.4", "len(first corner − pos) ≤ 12000";
        SLOWING = "seek.slow", "5.5", "len(d) < 8000";
        PACE = "seek.pace", "5.5", "len(d) < speed";
        TOUCH = "share.touch", "5.5", "len(d) < 8000";
        STEP_CAP = "step.cap", "5.5", "speed < len(s)";
        EDGE_LOW = "step.edge.low", "5.5", "a coordinate of pos + s < 0";
        EDGE_HIGH = "step.edge.high", "5.5", "W − 1 or H − 1 < a coordinate of pos + s";
        SLIDE_AXIS = "slide.axis", "5.5", "|to.y − pos.y| ≤ |to.x − pos.x|";
        PROBE = "probe.closer", "5.6", "0 < closer";
        GAIN = "stall.gain", "5.6", "0 < gain";
        STALLS = "stall.count", "5.6", "14 ≤ stalls", [0, 1], "a unit is parked at 14, and counts no further";
    }
}
