//! Two routes over one grid, as text: where they part, what each costs, and a picture.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;

type Cell = [i64; 2];

/// The most columns and rows of a picture.
const WINDOW: [i64; 2] = [36, 24];

/// The reference's cells and the engine's, which may be any at all, start first.
pub struct TwoRoutes<'a> {
    pub size: [i64; 2],
    pub reference: &'a [Cell],
    pub engine: &'a [Cell],
}

impl TwoRoutes<'_> {
    /// The verdict, the kind's own `remarks`, and after a blank line the picture. `ground` gives a
    /// cell's letter, and `price` a route's cost if it is a chain of steps.
    pub fn explain(
        &self,
        remarks: impl IntoIterator<Item = String>,
        ground: impl Fn(Cell) -> char,
        price: impl Fn(&[Cell]) -> Option<i64>,
    ) -> Vec<String> {
        let shared = self.reference.iter().zip(self.engine).take_while(|(a, b)| a == b).count();
        let mut lines = vec![self.verdict(price)];
        let last_shared = shared.checked_sub(1).map(|last| self.reference[last]);
        if let Some([col, row]) = last_shared.filter(|_| self.reference != self.engine) {
            lines.push(format!("They part after ({col}, {row})."));
        }
        lines.extend(remarks);
        lines.push(String::new());
        let focus = last_shared.or(self.reference.first().or(self.engine.first()).copied());
        lines.extend(self.picture(focus.unwrap_or_default(), ground));
        lines
    }

    fn verdict(&self, price: impl Fn(&[Cell]) -> Option<i64>) -> String {
        let ends = |cells: &[Cell]| (cells.first().copied(), cells.last().copied());
        match (self.reference, self.engine) {
            ([], []) => "Neither has a route.".into(),
            (ours, theirs) if ours == theirs => "Both take the same cells.".into(),
            ([], _) => "The engine has a route where the law has none.".into(),
            (_, []) => "The engine has no route where the law has one.".into(),
            (ours, theirs) if ends(ours) != ends(theirs) => {
                "The engine's route starts or ends in another cell.".into()
            }
            (ours, theirs) => match price(ours).zip(price(theirs)) {
                None => "The engine's route takes a step that the law does not allow.".into(),
                Some((ours, theirs)) if ours == theirs => {
                    format!("A tie, broken differently: both routes cost {ours}.")
                }
                Some((ours, theirs)) => {
                    let word = if theirs > ours { "dearer" } else { "cheaper" };
                    format!("The engine's route is {word}: it costs {theirs}, against {ours}.")
                }
            },
        }
    }

    fn picture(&self, focus: Cell, ground: impl Fn(Cell) -> char) -> Vec<String> {
        let [cols, rows]: [Range<i64>; 2] = [0, 1].map(|axis| {
            let width = WINDOW[axis].min(self.size[axis]);
            let first = focus[axis].saturating_sub(width / 2).clamp(0, self.size[axis] - width);
            first..first + width
        });
        let [ours, theirs] =
            [self.reference, self.engine].map(|cells| cells.iter().collect::<HashSet<_>>());
        let mark = |cell: Cell| match (ours.contains(&cell), theirs.contains(&cell)) {
            (true, true) => '*',
            (true, false) => 'R',
            (false, true) => 'E',
            (false, false) => ' ',
        };
        let heading = format!(
            "Columns {} to {}. After each cell: R on the reference's route, E the engine's, * both.",
            cols.start,
            cols.end - 1
        );
        let draw = |row| {
            let mut cells = cols.clone().flat_map(|col| [ground([col, row]), mark([col, row])]);
            format!("{row:>4} {}", cells.join("").trim_end())
        };
        [heading].into_iter().chain(rows.map(draw)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(engine: &[Cell]) -> Vec<String> {
        let routes = TwoRoutes { size: [3, 2], reference: &[[0, 0], [1, 0], [2, 1]], engine };
        routes.explain([], |_| '.', |cells| Some(cells.len() as i64))
    }

    #[test]
    fn a_tie_is_named_and_drawn() {
        let lines = explained(&[[0, 0], [1, 1], [2, 1]]);
        assert_eq!(lines[0], "A tie, broken differently: both routes cost 3.");
        assert_eq!(lines[1], "They part after (0, 0).");
        assert_eq!(lines[4..], ["   0 .*.R.", "   1 . .E.*"]);
    }

    #[test]
    fn an_engine_may_answer_anything() {
        assert!(explained(&[[0, 0], [0, 1], [1, 1], [2, 1]])[0].contains("dearer"));
        assert!(explained(&[[i64::MIN, i64::MAX]])[0].contains("another cell"));
        assert!(explained(&[])[0].contains("no route"));
    }
}
