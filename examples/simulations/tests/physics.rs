//! Balls that fall on a floor in rapier2d. Unless it is `WHOLE`, a snapshot leaves out the contacts.

use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};
use twinstep_harness::{Draw, Refusal, Simulation, Unstructured};

#[derive(Default, Serialize, Deserialize)]
pub struct Balls<const WHOLE: bool> {
    bodies: RigidBodySet,
    colliders: ColliderSet,
    islands: IslandManager,
    broad: DefaultBroadPhase,
    narrow: NarrowPhase,
}

impl<const WHOLE: bool> Simulation for Balls<WHOLE> {
    type Setup = ();
    /// Where a ball is dropped, in tenths of a metre.
    type Input = [u8; 2];
    type State = Vec<(Isometry<f32>, Vector<f32>)>;

    fn generate(_: &mut Unstructured) {}

    fn start((): &()) -> Result<Self, Refusal> {
        let mut world = Self::default();
        world.colliders.insert(ColliderBuilder::cuboid(99.0, 0.1));
        Ok(world)
    }

    fn suggest(&self, u: &mut Unstructured) -> Vec<[u8; 2]> {
        Vec::from_iter(
            (self.bodies.len() < 6 && u.chance(1, 3)).then(|| [u.int(0..=20), u.int(4..=12)]),
        )
    }

    fn step(&mut self, drops: &[[u8; 2]]) -> Result<(), Refusal> {
        let Self { bodies, colliders, islands, broad, narrow } = self;
        for [x, y] in drops.iter().map(|at| at.map(|it| f32::from(it) / 10.0)) {
            let ball = bodies.insert(RigidBodyBuilder::dynamic().translation(vector![x, y]));
            colliders.insert_with_parent(ColliderBuilder::ball(0.4), ball, bodies);
        }
        let (settings, (mut joints, mut links, mut ccd)) = Default::default();
        #[rustfmt::skip]
        PhysicsPipeline::new().step(
            &vector![0.0, -9.81], &settings, islands, broad, narrow, bodies, colliders,
            &mut joints, &mut links, &mut ccd, None, &(), &(),
        );
        Ok(())
    }

    fn state(&self) -> Self::State {
        self.bodies.iter().map(|(_, it)| (*it.position(), *it.linvel())).collect()
    }

    fn save(&self) -> Option<Vec<u8>> {
        bincode::serialize(self).ok()
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), Refusal> {
        let narrow = std::mem::replace(self, bincode::deserialize(saved)?).narrow;
        if !WHOLE {
            self.narrow = narrow;
        }
        Ok(())
    }
}
