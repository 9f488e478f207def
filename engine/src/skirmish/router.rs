//! Route requests, with and without body routing (section 4).

use super::attempt::Attempt;
use super::density::Density;
use super::error::check_count;
use super::exits::Exits;
use super::footprint::Footprint;
use super::search::Search;
use super::{Cell, Error, Ground, Point};

/// A straight way that is more crowded than this makes a request weighted.
const CROWDED: u64 = 300;
/// Friends this near the goal are obstacles.
const FRIEND_RANGE: i64 = 48_000;
/// The longest way round friends, in tenths of the straight one.
const DETOUR_TENTHS: i64 = 16;

/// The answer to a request. If it failed, there are no cells and no corners.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The cells from the start's anchor to the goal's, with both.
    pub cells: Vec<Cell>,
    /// The points that string pulling kept: without the start, and ending with the goal.
    pub corners: Vec<Point>,
    /// How many cells were closed, over all attempts.
    pub expanded: u32,
}

impl Route {
    /// Whether no way was found.
    pub fn failed(&self) -> bool {
        self.corners.is_empty()
    }

    fn is_detour(&self, start: Point, goal: Point) -> bool {
        let legs = std::iter::once(&start).chain(&self.corners).zip(&self.corners);
        let length: i64 = legs.map(|(&from, to)| to.minus(from).len()).sum();
        10 * length > DETOUR_TENTHS * goal.minus(start).len()
    }
}

/// Answers route requests, on arenas of any size, and keeps its memory from one to the next.
///
/// ```
/// use twinstep_engine::skirmish::{Arena, Ground, Point, Rock, Router};
///
/// let rock = Rock { min: Point::new(9000, 0), max: Point::new(9000, 1000) };
/// let ground = Ground::new(Arena::new(3, 2)?, &[rock])?;
/// let mut router = Router::default();
/// let route = router.route(&ground, Point::new(3000, 3000), Point::new(15_000, 3000))?;
/// assert_eq!(route.corners, [Point::new(9000, 9000), Point::new(15_000, 3000)]);
/// # Ok::<(), twinstep_engine::skirmish::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Router {
    search: Search,
    route: Route,
    density: Density,
    friends: Vec<Footprint>,
    exits_among_friends: Exits,
}

impl Router {
    /// A route round the rocks alone. To find none is not an error.
    ///
    /// # Errors
    /// If either point is off the arena.
    pub fn route(&mut self, ground: &Ground, start: Point, goal: Point) -> Result<&Route, Error> {
        ground.arena().check("start", start)?;
        ground.arena().check("goal", goal)?;
        Ok(self.request(ground, start, goal, None, []))
    }

    /// A route with body routing: it shuns crowds, and goes round friends near the goal.
    ///
    /// # Errors
    /// If a point is off the arena, or a list is longer than [`MAX_THINGS`](super::MAX_THINGS).
    pub fn route_among(
        &mut self,
        ground: &Ground,
        start: Point,
        goal: Point,
        friends: &[Point],
        foes: &[Point],
    ) -> Result<&Route, Error> {
        let arena = ground.arena();
        arena.check("start", start)?;
        arena.check("goal", goal)?;
        for (name, bodies) in [("friends", friends), ("foes", foes)] {
            check_count(name, bodies.len())?;
            bodies.iter().try_for_each(|&body| arena.check(name, body))?;
        }
        let mut density = std::mem::take(&mut self.density);
        density.restamp(arena, friends.iter().chain(foes).copied());
        self.request(ground, start, goal, Some(&density), friends.iter().copied());
        self.density = density;
        Ok(&self.route)
    }

    /// A request whose points are known to be on the arena.
    pub(super) fn request(
        &mut self,
        ground: &Ground,
        start: Point,
        goal: Point,
        density: Option<&Density>,
        friends: impl IntoIterator<Item = Point>,
    ) -> &Route {
        let weights = density.filter(|density| density.crowd(start, goal) > CROWDED);
        let among_rocks = Attempt { ground, friends: &[], exits: ground.exits(), weights };
        self.route.expanded = 0;

        let near = friends.into_iter().filter(|friend| friend.minus(goal).is_within(FRIEND_RANGE));
        let in_the_way = |friend: &Footprint| !friend.contains(start) && !friend.contains(goal);
        self.friends.clear();
        self.friends.extend(near.map(Footprint::of_friend).filter(in_the_way));
        if !self.friends.is_empty() {
            let exits = &mut self.exits_among_friends;
            exits.copy_from(ground.exits());
            self.friends.iter().for_each(|friend| exits.block(ground.arena(), friend));
            let among_friends = Attempt { friends: &self.friends, exits, ..among_rocks };
            among_friends.run(&mut self.search, start, goal, &mut self.route);
            if !self.route.failed() && !self.route.is_detour(start, goal) {
                return &self.route;
            }
        }
        among_rocks.run(&mut self.search, start, goal, &mut self.route);
        &self.route
    }
}
