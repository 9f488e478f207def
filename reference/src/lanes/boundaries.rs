//! Every comparison of the lanes law, with the margins on which a valid case can land.

crate::boundaries! {
    /// The boundaries of a route request.
    ROUTE {
        BOX_LEFT = "box.left", "2.1", "sx − R < 0";
        BOX_BOTTOM = "box.bottom", "2.1", "sy − R < 0";
        BOX_RIGHT = "box.right", "2.1", "sx + R ≥ W";
        BOX_TOP = "box.top", "2.1", "sy + R ≥ H";
        HALF = "scan.half", "2.3", "x < W / 2";
        REACH = "goal.reach", "2.3", "len2(centre − target) ≤ reach²";
        NEARER = "goal.nearer", "2.3", "len2(centre − mover) < the least so far",
            [-1000, 0, 1000], "two centres' squared distances from a point differ by a multiple of 1000";
        CHEAPER = "search.cheaper", "2.4", "the new f < the open cell's f", [-2, 0, 2], "every f is even";
        RISE = "heap.rise", "2.4", "f < the parent's f", [-2, 0, 2], "every f is even";
        SINK_RIGHT = "heap.sink_right", "2.4", "the right child's f < best's f", [-2, 0, 2], "every f is even";
        SINK_LEFT = "heap.sink_left", "2.4", "the left child's f < best's f", [-2, 0, 2], "every f is even";
    }
    /// The boundaries of contact.
    CONTACT {
        MASS_LEAST = "mass.least", "1", "the clamp of a mass to at least 1";
        MASS_MOST = "mass.most", "1", "the clamp of a mass to at most 20";
        NEAR = "near", "3.1", "len2(q − p) < (r + R)²";
        SHARED_COLUMN = "bucket.column", "3.1", "the lowest shared bucket column ≤ the highest";
        SHARED_ROW = "bucket.row", "3.1", "the lowest shared bucket row ≤ the highest";
        NARROW = "radius.500", "3.2", "min(u.R, 500)";
        TURN = "vote.turn", "3.2", "d.x·F.y − d.y·F.x < 0";
        WAYPOINT = "waypoint", "3.2", "len2(waypoint − e.pos) < e.R²";
        ALONG = "vote.along", "3.2", "F · e.facing > 0";
        HEAVIER = "vote.heavier", "3.2", "u.mass > e.mass";
        OFFSET_SIGN = "vote.offset", "3.2", "e.offset > 0";
        OFFSET_MOST = "offset.most", "3.2", "the clamp of an offset to −200..200";
        DECAY = "decay", "3.2", "the decay of 10, stopping at zero";
        TOUCH = "touch", "3.3", "len2(d) > sum²";
        OVERLAP = "overlap", "3.3", "min(sum − dist, 300)";
        FORCE = "force", "3.3", "min(299, the overlap · e.mass / u.mass)";
        PUSH = "push", "3.3", "len2(push) > 150²",
            [-10, 0, 1], "no number from 22491 to 22499 is a sum of two squares";
        DIST = "step.dist", "3.4", "max(1, len(d))";
        SPEED = "step.speed", "3.4", "min(speed, dist)";
        STRIDE = "step.250", "3.4", "min(speed, dist, 250)";
        EDGE_LOW = "edge.low", "3.4", "the coordinate < 500c, toward a cell that stops it";
        EDGE_HIGH = "edge.high", "3.4", "the coordinate > 500c + 499, toward a cell that stops it";
        REACHED = "reached", "3.4", "t.x·segment.x / 256 + t.y·segment.y / 256 ≤ 1000";
    }
    /// The boundaries of a battle, beyond those of its routes and contact.
    BATTLE {
        BUFF_LASTS = "buff.lasts", "4.1", "the tick ≤ the buff's last";
        REACH_LEAST = "reach.least", "4.2", "the reach, never below 0";
        DEPLOYING = "deploying", "4.3", "deploy_ms > 0", [0, 1], "deploy_ms is never negative";
        HELD = "held", "4.3", "a buff ≤ −100";
        IN_RANGE = "in_range", "4.3", "len2(target.pos − pos) ≤ (range + R + target.R)²";
        HAS_WAYPOINT = "has_waypoint", "4.4", "the path has two or more nodes";
        COUNTDOWN = "countdown", "4.4", "50 off deploy_ms, stopping at 0";
        BUFF_UP = "buff.up", "4.5", "the largest of 100 and a buff";
        STOMPER = "stomper", "4.5", "stop_ms > 0", [0, 1], "stop_ms is never negative";
        STOMP_WRAP = "stomp.wrap", "4.5", "the clock mod (stop_ms + wait_ms)";
        STOMP_PAUSE = "stomp.pause", "4.5", "clock > stop_ms";
        SPEED_LEFT = "speed.left", "4.5", "more than 250 of the speed was left";
        PACE = "knock.distance", "4.6", "25·n(n + 1) / 2 ≥ distance";
        PACE_ABOVE = "knock.moving", "4.6", "the pace is above 0",
            [0, 25], "a pace is a multiple of 25, and no knocked tick begins below 0";
        PACE_BELOW = "knock.over", "4.6", "the pace is below 0", [-25, 0, 25], "a pace is a multiple of 25";
        LAND_NEARER = "land.nearer", "4.6", "a point's measure < the least so far",
            [0], "the measure takes 21 fixed values, of which only a tie can be decided wrongly";
        HOP_NODES = "hop.nodes", "4.7", "two or more nodes are left, the last of them water";
        HOP_LANDS = "hop.lands", "4.7", "len(centre − pos) < 2·jump_speed";
        TUNNEL_PIECE = "tunnel.piece", "4.8", "what is left of tunnel.speed, in pieces of 250";
        TUNNEL_NODE = "tunnel.node", "4.8", "len(centre − pos) ≤ tunnel.speed + 1";
    }
}
