use std::collections::BTreeSet;

use twinstep_reference::lanes::battle::{Action, Case, Event, Unit};
use twinstep_reference::lanes::{Building, Mover};

use super::FIRST_INDEX;
use crate::laws::lanes::Battle;
use crate::laws::skirmish::Skirmish;
use crate::{Boundary, Kind, Observer, Scope, Unstructured};

/// The cells that were landed on, each with its margin and whether that is a possible one.
#[derive(Default)]
struct Cells(BTreeSet<(&'static str, i64, bool)>);

impl Observer for Cells {
    fn compared(&mut self, boundary: &'static Boundary, left: i64, right: i64) {
        if boundary.index >= FIRST_INDEX {
            self.0.insert((
                boundary.name,
                left - right,
                boundary.margins.contains(&(left - right)),
            ));
        }
    }
}

#[test]
fn an_event_is_placed_by_its_distance_from_the_change() {
    let hog =
        Unit { mover: Mover::Jumper, targets: vec![1], ..Unit::new(0, [9000, 13_000], 500, 120) };
    let tower = Building::new(1, [9000, 20_000], 500);
    let script =
        vec![Event::new(0, 1, Action::Building(tower)), Event::new(0, 2, Action::Unit(hog))];
    let mut case = Case::new(40, script);
    let is_leaping = |frame: <Battle as Kind>::Frame| frame[0].mode.name() == "leaping";
    let hop =
        Battle::reference(&case, &mut ()).into_iter().position(is_leaping).unwrap() as i64 - 1;
    case.script
        .extend([Event::new(1, 2, Action::Charge { on: true }), Event::new(0, 1, Action::Remove)]);
    for margin in -2..=2 {
        case.script[3].tick = hop + margin;
        let mut cells = Cells::default();
        Battle::reference(&case, &mut cells).into_iter().for_each(drop);
        let margins =
            |name| Vec::from_iter(cells.0.iter().filter(|it| it.0 == name).map(|it| it.1));
        assert_eq!(
            margins("hops/target.remove"),
            Vec::from_iter((margin.abs() < 2).then_some(margin))
        );
        assert_eq!((margins("lands/charge.lasts"), margins("hops/first_cell")), (vec![-1], vec![]));
    }
}

#[test]
fn no_case_lands_where_the_table_says_that_none_can() {
    fn check<K: Kind>() {
        let mut cells = Cells::default();
        for index in 0..1_500 {
            let case =
                K::generate(&mut Unstructured::seeded(7, K::NAME, index), &Scope::default().at(80));
            K::reference(&case, &mut cells).into_iter().for_each(drop);
        }
        assert!(cells.0.len() > 100);
        assert_eq!(Vec::from_iter(cells.0.into_iter().filter(|it| !it.2)), []);
    }
    check::<Battle>();
    check::<Skirmish>();
}
