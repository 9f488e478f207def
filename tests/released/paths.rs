//! Every public path of release 0.1.0. A path may be added to this file, but never removed.

#![allow(unused_imports)]

mod twinstep {
    use ::twinstep::{
        Boundary, Canary, Case, DEFAULT_SEED, Data, Draw, Engine, Entry, Error, Finding, Gate,
        Invalid, Kind, KindTally, MarginTally, Observer, Progress, Recurrence, Registry, Rule,
        RuleTally, Schemas, Scope, Shard, Shrunk, Status, Summary, Timeouts, Twin, Twins,
        Unstructured, Value, assert_gate, boundaries, compare, fire, fuzz, fuzz_text, rules,
        seeded,
    };
}

#[cfg(feature = "cli")]
mod twinstep_cli {
    use ::twinstep::cli::main;
}

mod twinstep_laws {
    use ::twinstep::laws::registry;
}

mod twinstep_laws_lanes {
    use ::twinstep::laws::lanes::{Battle, Contact, FirstPaths, Route, Walks};
}

mod twinstep_laws_lanes_adapter {
    use ::twinstep::laws::lanes::adapter::{Scratch, apply, battle, contact, empty_world, route};
}

mod twinstep_laws_march {
    use ::twinstep::laws::march::{March, MovingAi};
}

mod twinstep_laws_skirmish {
    use ::twinstep::laws::skirmish::{Skirmish, SkirmishRoute};
}

mod twinstep_limits {
    use ::twinstep::limits::{Invalid, MAX_OUTCOME_LIST, at_most, counted, each, within};
}

mod twinstep_moves {
    use ::twinstep::moves::{
        Moves, Pass, Site, Size, roughness, simpler_numbers, stretches, structural_passes,
        structural_size,
    };
}

mod twinstep_scene {
    use ::twinstep::scene::{Ground, Prop, Shape, Stage};
}

mod twinstep_score {
    use ::twinstep::score::{Remark, Score, Scorer, Tally, Trial, read_text};
}

mod twinstep_reference {
    use ::twinstep_reference::{boundaries, fire, rules};
}

mod twinstep_reference_lanes {
    use ::twinstep_reference::lanes::{
        Board, BoxRule, Boxes, Building, CELL_SIZE, Cell, FrameRule, Mover, Point, Rules, Terrain,
        WaterRule, cell_of, centre, new_facing,
    };
}

mod twinstep_reference_lanes_battle {
    use ::twinstep_reference::lanes::battle::{
        Action, Case, Event, Frame, Mode, Parts, Tunnel, Unit, UnitState, parts, run,
    };
}

mod twinstep_reference_lanes_boundaries {
    use ::twinstep_reference::lanes::boundaries::{
        ALONG, BATTLE, BOX_BOTTOM, BOX_LEFT, BOX_RIGHT, BOX_TOP, BUFF_LASTS, BUFF_UP, CHEAPER,
        CONTACT, COUNTDOWN, DECAY, DEPLOYING, DIST, EDGE_HIGH, EDGE_LOW, FORCE, HALF, HAS_WAYPOINT,
        HEAVIER, HELD, HOP_LANDS, HOP_NODES, IN_RANGE, LAND_NEARER, MASS_LEAST, MASS_MOST, NARROW,
        NEAR, NEARER, OFFSET_MOST, OFFSET_SIGN, OVERLAP, PACE, PACE_ABOVE, PACE_BELOW, PUSH, REACH,
        REACH_LEAST, REACHED, RISE, ROUTE, SHARED_COLUMN, SHARED_ROW, SINK_LEFT, SINK_RIGHT, SPEED,
        SPEED_LEFT, STOMP_PAUSE, STOMP_WRAP, STOMPER, STRIDE, TOUCH, TUNNEL_NODE, TUNNEL_PIECE,
        TURN, WAYPOINT,
    };
}

mod twinstep_reference_lanes_contact {
    use ::twinstep_reference::lanes::contact::{Body, Case, Motion, Moved, Outcome, run};
}

mod twinstep_reference_lanes_limits {
    use ::twinstep_reference::lanes::limits::{
        BOARD_CELLS, BUFF_TICKS, DIRECTION, DISTANCE, DURATION_MS, ID, JUMP_SPEED, MASS,
        MAX_BODIES, MAX_EVENTS, MAX_UNIT_TICKS, OFFSET, PERCENT, RADIUS, REACH, SIDE, SPEED, TICKS,
        TUNNEL_SPEED,
    };
}

mod twinstep_reference_lanes_rivals {
    use ::twinstep_reference::lanes::rivals::{RIVALS, Rival};
}

mod twinstep_reference_lanes_route {
    use ::twinstep_reference::lanes::route::{
        Case, NEIGHBOURS, Outcome, cell_cost, run, step_cost,
    };
}

mod twinstep_reference_lanes_rules {
    use ::twinstep_reference::lanes::rules::{
        ABSTAIN_ALONG, ABSTAIN_LIGHTER, ATTACK_COINCIDENT, BATTLE, BOX, BOX_ENEMY, BOX_NONE,
        BUFF_ENDS, BUFFS_SEVERAL, CLOSE_IN, CONTACT, CONTACT_SEAT, DECAY, DECAY_STOPS, EDGE_BOARD,
        EDGE_WATER, EVENT_ABSENT, EVENT_BUFF, EVENT_BUILDING, EVENT_CHARGE, EVENT_TARGETS, FACING,
        FACING_KEPT, FLYER, FORCE_CAPPED, GATE, GOAL, GOAL_ALL_POOR, GOAL_BOXED, GOAL_NONE,
        GOAL_PAST_BOX, GOAL_PAST_WATER, GOAL_TIE, GOAL_TUNNEL, HOP, HOP_INTO_WATER, HOP_LANDS,
        HOP_REPLANS, IN_GOAL, INTANGIBLE, INTO_WATER, KNOCK, KNOCK_COINCIDENT, KNOCK_ENDS,
        KNOCK_IGNORED, KNOCK_PACE, LAND, LAND_NONE, MASS_CLAMPED, MASS_FROM_RADIUS, MODE_ATTACKING,
        MODE_DEPLOYING, MODE_HELD, MODE_KNOCKED, MODE_LEAPING, MODE_TUNNELLING, MODE_WALKING,
        NEAR_CROWD, NEAR_NO_BUCKET, NEAR_REORDERED, NO_AVOIDANCE, NODE_DROPPED, NODE_REACHED,
        NONZERO_OFFSET, NOT_REACHED, OFFSET_CLAMPED, OFFSET_KEPT, OFFSET_NUDGED, OFFSET_SET,
        OLD_PATH_BOXED, OLD_PATH_EMPTIED, OLD_PATH_FREED, OLD_PATH_STAYS, OTHER_LAYER,
        OVERLAP_CAPPED, PATH, PATH_BOXED, PATH_DEAR, PATH_ENDS, PATH_FLOATS, PATH_ROAD, PATH_WADES,
        PUSH, PUSH_CAPPED, PUSH_MEAN, REACH_CONTINUOUS, REACHED, REMOVE_BUILDING, REMOVE_UNIT,
        REPARENT, REPLAN_BUILDINGS, REPLAN_EMPTY, REPLAN_ENEMY, REPLAN_GOAL, ROUTE, ROUTE_SEAT,
        SCAN_ASCENDING, SCAN_DESCENDING, SECOND_STEP, SEGMENT_SET, SEPARATION_ALONE, SHARE,
        SHARE_APART, SHARE_COINCIDENT, SHARE_NARROWED, SHARE_STATIC, SPAWN_BUILDING, SPAWN_UNIT,
        SPEED_LOWERED, SPEED_RAISED, STAND_FAILED, STAND_IDLE, STEP, STEP_CAPPED, STEP_FAR,
        STEP_SHORT, STEP_TURNED, STOMP, STOMP_BUFFED, STOMP_PAUSE, SURFACES, TARGET, TARGET_ABSENT,
        TARGET_FELL, TARGET_SELF, TARGET_UNDERGROUND, TUNNEL_NODE, TUNNEL_PLANNED, TUNNEL_SHORT,
        UNIT, VOTE_ATTACKER, VOTE_OFFSET, VOTE_STATIC, VOTE_TURN, VOTES_SPLIT, WALK_ON, WALL,
        WALLED_OFF, WAYPOINT, WAYPOINT_DROPPED,
    };
}

mod twinstep_reference_limits {
    use ::twinstep_reference::limits::{Invalid, MAX_OUTCOME_LIST, at_most, counted, each, within};
}

mod twinstep_reference_march {
    use ::twinstep_reference::march::{Case, Costs, Outcome, Surface, Terrain, price, run};
}

mod twinstep_reference_march_limit {
    use ::twinstep_reference::march::limit::{COST, MEMBERS, SIDE, TIME_US, TIMES};
}

mod twinstep_reference_march_rules {
    use ::twinstep_reference::march::rules::{
        ARRIVED, AT_GOAL, BASE, BETWEEN, BOUNDARIES, CAP, CLOCK, CLOCK_CAP, CLOCK_CAPPED, CORNER,
        CUT_OFF, DIAGONAL, END, GOAL_IMPASSABLE, MOUNTAIN, ON_POINT, POINT, REST, RIVER, RIVER_CAP,
        ROAD_CAP, RULES, START_IMPASSABLE, STRAIGHT, STRANDED, TIE, TRAIL, UNDER_CAP, UNDER_WAY,
        WAITING, WATER, WATER_BRIDGED,
    };
}

mod twinstep_reference_observe {
    use ::twinstep_reference::observe::{
        Boundary, MAX_BOUNDARIES, MAX_RULES, Observer, Rule, Value,
    };
}

mod twinstep_reference_skirmish {
    use ::twinstep_reference::skirmish::{
        Arena, Barrier, FightCase, Frame, Order, Point, Rock, RouteCase, RouteOutcome, Unit,
        UnitFrame, blocked_cells, fight, price, route,
    };
}

mod twinstep_reference_skirmish_limit {
    use ::twinstep_reference::skirmish::limit::{
        ID, ORDERS, SIDE, SPEED, THINGS, TICKS, UNIT_TICKS,
    };
}

mod twinstep_reference_skirmish_rules {
    use ::twinstep_reference::skirmish::rules::{
        AGE, ANCHOR_BESIDE, ANCHOR_HIDDEN, ANCHOR_OWN, ANCHOR_TIE, APPEARS, ARRIVAL, ARRIVED,
        CHANGE_AFTER, CHANGE_BY_NOW, CHEAPER, CLAMPED, CLOSE, CLOSE_BY_H, CLOSE_BY_INDEX, CLOSEST,
        CORNER_BARRED, CORNER_KEPT, CORNER_NEAR, CROSS_GREATEST, CROSS_LEAST, CROWDED, DETOUR,
        DRIFT, DRIFTED, EDGE_HIGH, EDGE_LOW, EXHAUSTED, FIGHT_BOUNDARIES, FIGHT_RULES, FRIEND,
        FRIEND_AT_GOAL, FRIEND_AT_START, FRIEND_FAR, FROM, GAIN, GRAZE, HARD_FAILED, HARD_REFUSED,
        HARD_TAKEN, HOLDS, IMPROVED, INSIDE_HI_X, INSIDE_HI_Y, INSIDE_LO_X, INSIDE_LO_Y, LEAVES,
        LEG_HI_X, LEG_HI_Y, LEG_LO_X, LEG_LO_Y, MOVED, NEAR_GOAL, NO_ANCHOR, ONE_CELL,
        ORDER_ABSENT, ORDER_SAME, ORDERED, PACE, PARKED, PASSED, PROBE, PROBE_FAILED, PULL_BLOCKED,
        PULL_CROWDED, PULLED, RESUMED, ROUTE_BOUNDARIES, ROUTE_RULES, SEEK, SEEK_SHORT, SEEK_SLOW,
        SHARE, SHARE_COINCIDENT, SHIFT_HIGH, SHIFT_IN, SHIFT_LOW, SHIFT_OFF, SHIFT_OUT, SHIFTED,
        SHORTCUT_CROWD, SLID_FIRST, SLID_SECOND, SLIDE_AXIS, SLOWING, STALE_BARRIER, STALE_BODIES,
        STALE_FAILED, STALE_NEW, STALE_SIGHT, STALLED, STALLS, STAMPED, STEERING_ONLY, STEP_CAP,
        STEP_CAPPED, STICKS, STUCK, TOO_SOON, TOUCH, UNTIL, UNWEIGHTED, WALKS_OUT, WEIGHTED,
    };
}
