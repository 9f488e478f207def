//! Buildings that change between two frames. Under the law a building only comes and goes.

use serde_json::json;
use twinstep_reference::lanes::trace::{Body, Pair, Updated};

use crate::audit::{Judgement, Miss, UnitTick};

const CAUSE: &str = "a building that changes";

/// One building, as the two frames have it.
pub struct Change<'a> {
    pub earlier: &'a Body,
    pub later: &'a Body,
}

pub fn changes(pair: &Pair) -> impl Iterator<Item = Change<'_>> {
    let both = pair.later.bodies.iter().zip(pair.earlier_of_each());
    both.filter_map(|(later, earlier)| Some(Change { earlier: earlier?, later }))
        .filter(|it| it.later.is_static && it.earlier.shape() != it.later.shape())
}

impl Change<'_> {
    /// A building that stays as it is counts as no unit-tick, so this is always a miss.
    pub fn unit_tick(&self) -> UnitTick {
        let [law, log] = [self.earlier, self.later]
            .map(|it| json!({ "pos": it.pos, "radius": it.radius, "mass": it.mass }));
        let causes = ["pos", "radius", "mass"].map(|field| (field, CAUSE)).into();
        let miss = Some(Box::new(Miss { law, log, causes }));
        // Of a unit's fields it has only the first, `pos`.
        let judgement = Ok(Judgement { fields: 1, situations: Vec::new(), miss });
        UnitTick { id: self.later.id as u64, judgement }
    }

    /// The building as one more body that the tick has updated.
    pub fn as_updated(&self) -> Updated {
        let Body { id, pos, .. } = *self.later;
        Updated { id, pos, facing: [0, 0], offset: 0, segment: [0, 0], nodes: Vec::new() }
    }

    pub fn describe(&self, tick: i64) -> String {
        let [earlier, later] = [self.earlier, self.later].map(|it| {
            format!("({}, {}) with radius {} and mass {}", it.pos[0], it.pos[1], it.radius, it.mass)
        });
        let id = self.later.id;
        format!(
            "in tick {tick}, building {id} goes from {earlier} to {later}, but the law never changes a building"
        )
    }
}
