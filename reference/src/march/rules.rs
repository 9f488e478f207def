//! The branches and comparisons of the march law that an observer hears about.

crate::rules! {
    /// The rules of a march.
    RULES {
        BASE = "surface.base", "2.1", "the cell has its base cost";
        RIVER = "surface.river", "2.1", "a river adds 300 for each point of its width";
        WATER = "surface.water", "2.2", "water is impassable";
        WATER_BRIDGED = "surface.water.road", "2.2", "water is impassable, even with a road or a river";
        MOUNTAIN = "surface.mountain", "2.2", "mountain country costs 5 / 2 as much";
        ROAD_CAP = "surface.cap.road", "2.2", "a road cuts the cost to 25";
        RIVER_CAP = "surface.cap.river", "2.2", "a river cuts the cost to 25";
        UNDER_CAP = "surface.cap.none", "2.2", "a road or a river leaves a cost of at most 25 alone";
        STRAIGHT = "step.straight", "3.1", "the path takes a straight step";
        DIAGONAL = "step.diagonal", "3.1", "the path takes a diagonal step";
        CORNER = "step.corner", "3.1", "a diagonal is barred by an impassable cell beside it";
        START_IMPASSABLE = "start.impassable", "3.1", "the squad steps out of an impassable start";
        AT_GOAL = "route.at_goal", "3.2", "the goal is the start";
        GOAL_IMPASSABLE = "route.none.water", "3.2", "no route: the goal is impassable";
        CUT_OFF = "route.none.cut_off", "3.2", "no route: no steps reach the goal";
        TIE = "parent.tie", "3.2", "several cells give the least cost, and the lowest index is the parent";
        CLOCK = "clock", "4", "entering the cell takes 1500 for each hundredth of its cost";
        CLOCK_CAPPED = "clock.capped", "4", "for the clock the cost is capped at 600";
        UNDER_WAY = "leader.under_way", "5", "the leader is between two points";
        ARRIVED = "leader.arrived", "5", "the leader has arrived";
        WAITING = "member.waiting", "5", "a follower waits at the start";
        ON_POINT = "member.on_point", "5", "a member stands on a point of the path";
        BETWEEN = "member.between", "5", "a member stands between two points";
        STRANDED = "member.stranded", "5", "with no route, the file stands at the start";
    }
}

crate::boundaries! {
    /// The boundaries of a march.
    BOUNDARIES {
        CAP = "surface.cap", "2.2", "cost > 25";
        CLOCK_CAP = "clock.cap", "4", "cost > 600";
        END = "leader.end", "5", "t ≥ T[n]";
        POINT = "leader.point", "5", "t < T[i + 1]";
        TRAIL = "member.trail", "5", "P < 2300k";
        REST = "member.rest", "5", "rest > 0", [0, 1], "a remainder is never negative";
    }
}
