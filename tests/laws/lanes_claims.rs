//! What the working says of a unit is what its frame then shows.

use std::cell::RefCell;
use std::collections::HashMap;

use twinstep::laws::lanes::Battle;
use twinstep_harness::{Observer, Rule, Value, seeded};
use twinstep_reference::lanes::{FrameRule, battle, rules};

/// The last value of each name in each unit's turn.
type Claims = RefCell<HashMap<(Option<u64>, &'static str), Value>>;

struct Listener<'a>(Option<u64>, &'a Claims);

impl Observer for Listener<'_> {
    fn turn(&mut self, unit: Option<u64>) {
        self.0 = unit;
    }

    fn fired(&mut self, rule: &'static Rule, values: &[(&'static str, Value)]) {
        let mut claims = self.1.borrow_mut();
        claims.extend(values.iter().map(|&(name, value)| ((self.0, name), value)));
        if [&rules::KNOCK_ENDS, &rules::HOP_LANDS, &rules::MODE_ATTACKING].contains(&rule) {
            claims.insert((self.0, "segment"), [0, 0].into());
        }
    }
}

#[test]
fn the_last_facing_and_segment_of_a_turn_are_those_of_its_frame() {
    let mut checked = 0;
    for index in 0..400 {
        let mut case = seeded::<Battle>(1, index);
        case.rules.frame = FrameRule::Absolute;
        let claims = Claims::default();
        for frame in battle::run(&case, &mut Listener(None, &claims)) {
            let claims = claims.take();
            for unit in frame {
                let claim = |name| claims.get(&(Some(unit.id as u64), name)).copied();
                assert_eq!(claim("facing"), Some(unit.facing.into()), "case {index}: {unit:?}");
                let segment = claim("segment").unwrap_or(unit.segment.into());
                assert_eq!(segment, unit.segment.into(), "case {index}: {unit:?}");
                checked += usize::from(unit.mode == battle::Mode::Knocked);
            }
        }
    }
    assert!(checked > 1000, "only {checked} turns were of knocked units");
}
