//! One tick of many worlds.
//!
//! A thousand worlds do not fit a core's caches, so each is cold when its turn comes. Its memory is
//! three pointers deep: the world, its lists, and its units' paths. So while one world is stepped,
//! each of the next three has one of those levels fetched.

use std::slice;

use super::World;
use crate::lanes::prefetch::{prefetch, prefetch_all};
use crate::lanes::scratch::Scratch;

impl Scratch {
    /// Runs one tick of each world, with the results of [`World::step`]. The worlds may differ in
    /// their boards, rules, sizes and ages.
    ///
    /// This is faster than a loop when the worlds do not fit the processor's caches. It takes up to
    /// three worlds from the iterator before it steps the first.
    pub fn step_together<'a>(&mut self, worlds: impl IntoIterator<Item = &'a mut World>) {
        let mut queue = [None, None, None];
        for arriving in worlds.into_iter().map(Some).chain([None, None, None]) {
            let [due, next, later]: [Option<&mut World>; 3] = queue;
            arriving.as_deref().inspect(|world| prefetch_all(slice::from_ref::<World>(world)));
            later.as_deref().inspect(|world| world.prefetch_lists());
            next.as_deref().inspect(|world| world.prefetch_paths());
            if let Some(world) = due {
                world.step(self);
            }
            queue = [next, later, arriving];
        }
    }
}

impl World {
    fn prefetch_lists(&self) {
        prefetch_all(&self.entities[self.first_unit..]);
        prefetch_all(&self.bodies);
        self.boxes.iter().for_each(|boxes| boxes.prefetch());
    }

    fn prefetch_paths(&self) {
        for unit in self.entities[self.first_unit..].iter().filter_map(|it| it.unit.as_ref()) {
            let path = unit.lists.path.as_ptr_range();
            prefetch(path.start);
            prefetch(path.end.wrapping_sub(1));
        }
    }
}
