//! The movers and rule values that an engine may lack, and which of them a case needs (section 5).

use twinstep_reference::lanes::battle::Unit;
use twinstep_reference::lanes::{BoxRule, FrameRule, Mover, Rules, WaterRule};

use crate::Scope;
use crate::laws::setting::Setting;

pub const MOVER: Setting<Mover> = Setting {
    name: "mover",
    values: &[Mover::Walker, Mover::Jumper, Mover::Hoverer, Mover::Flyer, Mover::Tunneller],
    spellings: &["walker", "jumper", "hoverer", "flyer", "tunneller"],
};

/// What a unit can be above ground.
pub const UNIT_MOVER: Setting<Mover> = Setting {
    name: MOVER.name,
    values: MOVER.values.split_at(4).0,
    spellings: MOVER.spellings.split_at(4).0,
};

const WATER: Setting<WaterRule> = Setting {
    name: "water",
    values: &[WaterRule::Priced, WaterRule::Wall],
    spellings: &["priced", "wall"],
};

const BOXES: Setting<BoxRule> = Setting {
    name: "boxes",
    values: &[BoxRule::All, BoxRule::Friendly],
    spellings: &["all", "friendly"],
};

const GOAL_AVOIDS_BOXES: Setting<bool> =
    Setting { name: "goal_avoids_boxes", values: &[true, false], spellings: &["true", "false"] };

const FRAME: Setting<FrameRule> = Setting {
    name: "frame",
    values: &[FrameRule::Absolute, FrameRule::Seat],
    spellings: &["absolute", "seat"],
};

/// The choices of a kind that has these movers.
pub const fn with(movers: &Setting<Mover>) -> [(&'static str, &'static [&'static str]); 5] {
    [movers.choice(), WATER.choice(), BOXES.choice(), GOAL_AVOIDS_BOXES.choice(), FRAME.choice()]
}

pub fn rules_fit(rules: Rules, scope: &Scope) -> bool {
    let Rules { water, boxes, goal_avoids_boxes, frame } = rules;
    WATER.fits(water, scope)
        && BOXES.fits(boxes, scope)
        && GOAL_AVOIDS_BOXES.fits(goal_avoids_boxes, scope)
        && FRAME.fits(frame, scope)
}

/// The rules, with each value that the engine lacks replaced.
pub fn kept_rules(rules: Rules, scope: &Scope) -> Rules {
    Rules {
        water: WATER.kept(rules.water, scope),
        boxes: BOXES.kept(rules.boxes, scope),
        goal_avoids_boxes: GOAL_AVOIDS_BOXES.kept(rules.goal_avoids_boxes, scope),
        frame: FRAME.kept(rules.frame, scope),
    }
}

/// Whether the engine has a mover for a contact body that flies, or for one that does not.
pub fn layer_fits(flies: bool, scope: &Scope) -> bool {
    let mut movers = UNIT_MOVER.values.iter();
    movers.any(|&mover| (mover == Mover::Flyer) == flies && UNIT_MOVER.fits(mover, scope))
}

/// The values of `flies` that a generator may use. There is at least one.
pub fn layers(scope: &Scope) -> &'static [bool] {
    match [false, true].map(|flies| layer_fits(flies, scope)) {
        [true, false] => &[false],
        [false, true] => &[true],
        _ => &[false, true],
    }
}

/// A unit with a tunnel is a tunneller first, and its own mover once it surfaces.
pub fn unit_fits(unit: &Unit, scope: &Scope) -> bool {
    MOVER.fits(unit.mover, scope) && (unit.tunnel.is_none() || MOVER.fits(Mover::Tunneller, scope))
}
