//! What a recorded node list is worth, by the law's costs but without its search.

use itertools::Itertools;
use pathfinding::prelude::dijkstra;
use twinstep_reference::lanes::route::{Case, NEIGHBOURS};
use twinstep_reference::lanes::{Cell, centre};

use crate::laws::lanes::show::survey::Survey;

/// A request, and the list that the client gave for it: goal first, on the board, and not empty.
pub struct Audit<'a> {
    request: &'a Case,
    survey: Survey,
    recorded: &'a [Cell],
    goal: Cell,
    /// The recorded cell that is walked first.
    outset: Cell,
}

impl<'a> Audit<'a> {
    pub fn of(request: &'a Case, recorded: &'a [Cell]) -> Option<Self> {
        let (&goal, &outset) = recorded.first().zip(recorded.last())?;
        Some(Self { request, survey: Survey::of(request), recorded, goal, outset })
    }

    /// Whether no way between the list's own ends is cheaper.
    pub fn is_cheapest(&self) -> bool {
        self.cost(self.recorded) == Some(self.least(self.outset, self.goal))
    }

    /// Whether its goal is in reach, and none of the cells before that.
    pub fn ends_on_coming_in_reach(&self) -> bool {
        let Case { target, reach, .. } = self.request;
        let in_reach = |&cell: &Cell| {
            let [x, y] = centre(cell);
            (x - target[0]).pow(2) + (y - target[1]).pow(2) <= reach.pow(2)
        };
        self.recorded.iter().rposition(in_reach) == Some(0)
    }

    /// Why the list is not the one that an engine `planned`, whose cells may be anything.
    pub fn verdict(&self, planned: &[Cell]) -> String {
        let (start, goal) = (self.survey.start(), self.goal);
        let Some(cost) = self.cost(self.recorded) else {
            return "the recorded list is no chain of neighbours".to_owned();
        };
        let dearer = |cost, least| {
            format!(
                "the recorded route is dearer: it costs {cost} where the cheapest costs {least}"
            )
        };
        if !self.is_cheapest() {
            return dearer(cost, self.least(self.outset, goal));
        }
        // A recording leaves out how its outset was reached, so that is taken to be the cheapest way.
        let (whole, least) = (self.least(start, self.outset) + cost, self.least(start, goal));
        if whole > least {
            return format!("from the start, {}", dearer(whole, least));
        }
        match (planned.first(), self.cost(&[planned, &[start]].concat())) {
            (None, _) => format!("the recorded route ends at {goal:?}, and the engine has none"),
            (Some(end), _) if *end != goal => {
                format!("the recorded route ends at {goal:?}, and the engine's at {end:?}")
            }
            (_, None) => "the engine's list is no chain of neighbours from the start".to_owned(),
            (_, Some(own)) if own > least => {
                format!(
                    "the engine's route is dearer: it costs {own} where the recorded costs {least}"
                )
            }
            _ => format!("a tie: the recorded route and the engine's both cost {least}"),
        }
    }

    /// What it costs to walk `cells` from the last to the first, if they are a chain of neighbours.
    fn cost(&self, cells: &[Cell]) -> Option<i64> {
        let step = |(&to, &from): (&Cell, &Cell)| {
            let is_step = (0..2).map(|axis| to[axis].abs_diff(from[axis])).max() == Some(1);
            self.survey.step_cost(from, to).filter(|_| is_step)
        };
        cells.iter().tuple_windows().map(step).sum()
    }

    fn least(&self, from: Cell, to: Cell) -> i64 {
        let steps = |&cell: &Cell| {
            let neighbours = NEIGHBOURS.map(|[dc, dr]| [cell[0] + dc, cell[1] + dr]).into_iter();
            neighbours.filter_map(move |next| Some((next, self.survey.step_cost(cell, next)?)))
        };
        dijkstra(&from, steps, |&cell| cell == to).expect("the client's rules close no cell").1
    }
}
