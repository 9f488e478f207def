//! Other ways to read a log. Where one of them mends many misses, it says what is wrong.

use std::collections::HashMap;

use itertools::Itertools;
use twinstep_reference::lanes::trace::{Body, Pair, Sight};
use twinstep_reference::lanes::{BoxRule, FrameRule, Rules, WaterRule};

use super::judge::judge;
use crate::audit::UnitTick;
use crate::laws::lanes::kinds::layout::Layout;

/// How the units fare under each reading. `first_seen` goes with the later frame's bodies.
pub fn all(
    pair: &Pair,
    first_seen: &[u64],
    next: Option<&Pair>,
) -> Vec<(&'static str, Vec<UnitTick>)> {
    let by_age =
        pair.later.bodies.iter().zip(first_seen).sorted_by_key(|it| it.1).map(|it| it.0.clone());
    let mut readings = vec![
        ("the creation order reversed", pair.with(|it| it.later.bodies.reverse())),
        ("the creation order by id", pair.with(|it| it.later.bodies.sort_by_key(|body| body.id))),
        (
            "the creation order in which the log first shows the bodies",
            pair.with(|it| it.later.bodies = by_age.collect()),
        ),
        ("modes taken as logged a tick early", with_modes_of(pair, &pair.earlier)),
    ];
    let late = next.map(|next| with_modes_of(pair, &next.later.bodies));
    readings.extend(late.map(|late| ("modes taken as logged a tick late", late)));
    readings.extend(
        other_rules(pair.rules).map(|(name, rules)| (name, Pair { rules, ..pair.clone() })),
    );
    let valid = readings.into_iter().filter(|(_, reread)| reread.validate().is_ok());
    let judged = valid.map(|(name, reread)| (name, judge(&reread, Sight::Updated).1));
    judged.chain([("neighbours seen at their old positions", judge(pair, Sight::Old).1)]).collect()
}

/// The pair, with each unit in the mode that it has among `others`.
fn with_modes_of(pair: &Pair, others: &[Body]) -> Pair {
    let others: HashMap<_, _> = others.iter().map(|body| (body.identity(), body)).collect();
    pair.with(|pair| {
        for body in &mut pair.later.bodies {
            if let Some(other) =
                others.get(&body.identity()).filter(|other| other.mode != body.mode)
            {
                // A log may have a speed only while it says that the unit walks.
                let speed = body.speed.filter(|&speed| speed > 0).or(other.speed).or(Some(0));
                (body.mode, body.speed) = (other.mode, speed);
            }
        }
    })
}

/// The rules with one switched, for each that can be.
fn other_rules(rules: Rules) -> [(&'static str, Rules); 4] {
    [
        match rules.water {
            WaterRule::Priced => {
                (r#"the rule "water": "wall""#, Rules { water: WaterRule::Wall, ..rules })
            }
            WaterRule::Wall => {
                (r#"the rule "water": "priced""#, Rules { water: WaterRule::Priced, ..rules })
            }
        },
        match rules.boxes {
            BoxRule::All => {
                (r#"the rule "boxes": "friendly""#, Rules { boxes: BoxRule::Friendly, ..rules })
            }
            BoxRule::Friendly => {
                (r#"the rule "boxes": "all""#, Rules { boxes: BoxRule::All, ..rules })
            }
        },
        match rules.goal_avoids_boxes {
            true => (
                r#"the rule "goal_avoids_boxes": false"#,
                Rules { goal_avoids_boxes: false, ..rules },
            ),
            false => (
                r#"the rule "goal_avoids_boxes": true"#,
                Rules { goal_avoids_boxes: true, ..rules },
            ),
        },
        match rules.frame {
            FrameRule::Absolute => {
                (r#"the rule "frame": "seat""#, Rules { frame: FrameRule::Seat, ..rules })
            }
            FrameRule::Seat => {
                (r#"the rule "frame": "absolute""#, Rules { frame: FrameRule::Absolute, ..rules })
            }
        },
    ]
}
