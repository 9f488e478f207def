//! The work that is timed. A scene is built outside the timing, and is the same in every round.

use std::fmt;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use twinstep_engine::lanes::{
    Board, InstructionSet, RouteRequest, Rules, Scratch, Side, Vec2, Workers, World,
};

use crate::matches::Match;
use crate::requests::{self, Request, Source};
use crate::scenes::{self, Dice};
use crate::training::{Drive, Training};
use crate::yardstick::Yardstick;
use crate::{ROUNDS, combat};

const PASSES: usize = 20;
const BATTLE_TICKS: usize = 300;
const THREADED_TICKS: usize = 100;
const SHARING_MATCHES: usize = 1000;
/// How many matches stand in for the recorded ones.
const GENERATED_MATCHES: usize = 8;

/// The outside data that the benchmark was given.
pub struct Recorded {
    pub routes: Vec<Request>,
    pub matches: Vec<Match>,
}

/// Runs one round, and returns the nanoseconds for each item of work.
pub type Runner<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// Where a crowd stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    Standard,
    /// A square of 4000 on the standard board.
    Packed,
    /// A board of ten times the standard one's area.
    Tenfold,
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Packed { "packed" } else { "spread" })
    }
}

/// Each round runs the jobs in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Astar(Source),
    Route(Source),
    /// Each starts with no remembered routes.
    Matches(Source),
    PortableMatches(Source),
    /// The same 1000 matches in step, and one after another.
    Training(Drive),
    MatchesSharingRoutes,
    Contact {
        units: usize,
        area: Area,
        portable: bool,
    },
    CloneFrom,
    Battles {
        share_routes: bool,
    },
    /// A world of this many units, at one density.
    Horde(usize),
    /// On a square board with this many cells to a side.
    ShortRoute(usize),
    Threads {
        ticks: usize,
        threads: usize,
    },
}

impl Job {
    pub fn prepare(self, recorded: &Recorded) -> Runner<'_> {
        let requests = |source| {
            if source == Source::Recorded { recorded.routes.clone() } else { requests::generated() }
        };
        let games = |source| match source {
            Source::Recorded => recorded.matches.clone(),
            Source::Generated => combat::generated(GENERATED_MATCHES),
        };
        match self {
            Self::Astar(source) => astar(&requests(source)),
            Self::Route(source) => routes(Board::standard(), requests(source)),
            Self::Matches(source) => matches(games(source), InstructionSet::default()),
            Self::PortableMatches(source) => matches(games(source), InstructionSet::PORTABLE),
            Self::Training(drive) => training(drive),
            Self::MatchesSharingRoutes => matches_sharing_routes(),
            Self::Contact { units, area, portable } => contact(units, area, portable),
            Self::CloneFrom => clone_from(),
            Self::Battles { share_routes } => battles(share_routes),
            Self::Horde(units) => horde(units),
            Self::ShortRoute(side) => short_routes(side),
            Self::Threads { threads, ticks } => many_worlds(threads, ticks),
        }
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn nanos_each(time: Duration, items: usize) -> f64 {
    time.as_secs_f64() * 1e9 / items as f64
}

fn astar(requests: &[Request]) -> Runner<'static> {
    let searches: Vec<_> = requests.iter().map(Yardstick::new).collect();
    Box::new(move || {
        nanos_each(
            timed(|| searches.iter().for_each(|it| _ = black_box(it.search()))),
            searches.len(),
        )
    })
}

/// Whole requests: checking the arguments, the boxes, the goal and the search.
fn routes(board: Board, requests: Vec<Request>) -> Runner<'static> {
    let mut scratch = Scratch::new();
    Box::new(move || {
        let time = timed(|| {
            for Request { buildings, route } in &requests {
                scratch.forget_routes();
                black_box(
                    scratch
                        .route(&board, Rules::default(), buildings, route)
                        .expect("a valid request"),
                );
            }
        });
        nanos_each(time, requests.len())
    })
}

/// The same requests, in one corner, whatever the board's size.
fn short_routes(side: usize) -> Runner<'static> {
    let mut dice = Dice::new();
    let request = |_| {
        let start = dice.point(Vec2::ZERO, Vec2::new(20_000, 20_000));
        let target = start + dice.point(Vec2::ZERO, Vec2::new(5000, 5000));
        Request { buildings: Vec::new(), route: RouteRequest::new(Side::Zero, start, target, 400) }
    };
    routes(scenes::plain_board(side, side), (0..4000).map(request).collect())
}

/// Many different crowds, so that the branch predictor cannot learn one by heart.
fn contact(units: usize, area: Area, portable: bool) -> Runner<'static> {
    let mut dice = Dice::new();
    let crowds: Vec<_> =
        (0..4000_usize.div_ceil(units)).map(|_| scenes::crowd(&mut dice, units, area)).collect();
    let instructions = if portable { InstructionSet::PORTABLE } else { InstructionSet::default() };
    let mut scratch = Scratch::with_instruction_set(instructions);
    Box::new(move || {
        let mut crowds = crowds.clone();
        let time = timed(|| {
            crowds.iter_mut().for_each(|crowd| (0..PASSES).for_each(|_| crowd.pass(&mut scratch)))
        });
        nanos_each(time, black_box(crowds).len() * units * PASSES)
    })
}

fn play(world: &mut World, scratch: &mut Scratch, ticks: usize) {
    (0..ticks).for_each(|_| world.step(scratch));
}

/// Prints how crowded and how eventful the matches are, so that two sets can be compared.
fn describe(matches: &[Match]) {
    let (mut scratch, mut units) = (Scratch::new(), 0);
    for game in matches {
        game.play(&mut scenes::empty_world(), &mut scratch, |world| units += world.units().count());
    }
    let ticks = matches.iter().map(|game| game.ticks).sum::<usize>() as f64;
    let events = matches.iter().map(|game| game.script.len()).sum::<usize>() as f64;
    let (count, units, events) = (matches.len(), units as f64 / ticks, events / ticks);
    println!("{count} matches: {units:.1} units and {events:.2} events in the mean tick");
}

/// The mean time of a tick, events included. `prepare` runs before each match.
fn time_matches(matches: &[Match], scratch: &mut Scratch, prepare: fn(&mut Scratch)) -> f64 {
    let mut time = Duration::ZERO;
    for game in matches {
        let mut world = scenes::empty_world();
        prepare(scratch);
        time += timed(|| game.play(&mut world, scratch, |_| ()));
    }
    nanos_each(time, matches.iter().map(|game| game.ticks).sum())
}

fn matches(matches: Vec<Match>, instructions: InstructionSet) -> Runner<'static> {
    if instructions == InstructionSet::default() {
        describe(&matches);
    }
    let mut scratch = Scratch::with_instruction_set(instructions);
    Box::new(move || time_matches(&matches, &mut scratch, Scratch::forget_routes))
}

static MANY_MATCHES: LazyLock<Vec<Match>> = LazyLock::new(|| {
    let matches = combat::generated(SHARING_MATCHES);
    describe(&matches);
    matches
});

/// Each round takes the next share of the ticks, so that none is played twice.
fn training(drive: Drive) -> Runner<'static> {
    let mut training = Training::new(&MANY_MATCHES, drive);
    let ticks = MANY_MATCHES[0].ticks / (ROUNDS + 1);
    Box::new(move || {
        nanos_each(timed(|| (0..ticks).for_each(|_| training.tick())), ticks * SHARING_MATCHES)
    })
}

/// Each round takes the next share of the matches, so that none is played twice.
fn matches_sharing_routes() -> Runner<'static> {
    let matches = &*MANY_MATCHES;
    let mut scratch = Scratch::new();
    let (first_of, mut round) = (|round| round * SHARING_MATCHES / (ROUNDS + 1), 0);
    Box::new(move || {
        round += 1;
        time_matches(&matches[first_of(round - 1)..first_of(round)], &mut scratch, |_| ())
    })
}

fn battles(share_routes: bool) -> Runner<'static> {
    let worlds = scenes::battles(if share_routes { 1000 } else { 100 });
    let (mut world, mut scratch) = (worlds[0].clone(), Scratch::new());
    Box::new(move || {
        scratch.forget_routes();
        let mut time = Duration::ZERO;
        for start in &worlds {
            if !share_routes {
                scratch.forget_routes();
            }
            world.clone_from(start);
            time += timed(|| play(&mut world, &mut scratch, BATTLE_TICKS));
        }
        nanos_each(time, worlds.len() * BATTLE_TICKS)
    })
}

/// Battles that have run for 1 to 300 ticks.
fn battles_under_way(count: usize) -> Vec<World> {
    let (mut worlds, mut scratch) = (scenes::battles(count), Scratch::new());
    for (index, world) in worlds.iter_mut().enumerate() {
        play(world, &mut scratch, 1 + index * BATTLE_TICKS / count);
    }
    worlds
}

fn clone_from() -> Runner<'static> {
    const CLONES: usize = 20_000;
    let worlds = battles_under_way(100);
    let mut copy = worlds[0].clone();
    Box::new(move || {
        let sources = worlds.iter().cycle().take(CLONES);
        nanos_each(
            timed(|| sources.for_each(|world| black_box(&mut copy).clone_from(world))),
            CLONES,
        )
    })
}

fn horde(units: usize) -> Runner<'static> {
    let start = scenes::horde(units);
    let (mut world, mut scratch) = (start.clone(), Scratch::new());
    Box::new(move || {
        world.clone_from(&start);
        scratch.forget_routes();
        nanos_each(timed(|| play(&mut world, &mut scratch, PASSES)), units * PASSES)
    })
}

/// Calls of `ticks` each. Routes are remembered from round to round.
fn many_worlds(threads: usize, ticks: usize) -> Runner<'static> {
    let starts = scenes::battles(1000);
    let mut worlds = starts.clone();
    let mut workers = Workers::new(threads).expect("threads can be started");
    Box::new(move || {
        worlds.clone_from(&starts);
        let calls = 0..THREADED_TICKS / ticks;
        let time = timed(|| calls.for_each(|_| workers.step(&mut worlds, ticks as u32)));
        nanos_each(time, worlds.len() * THREADED_TICKS)
    })
}

/// What 10,000 battles that have planned their routes, and one scratch, add to resident memory.
pub fn megabytes_of_worlds() -> Option<f64> {
    let before = memory_stats::memory_stats()?.physical_mem;
    let (mut worlds, mut scratch) = (scenes::battles(10_000), Scratch::new());
    worlds.iter_mut().for_each(|world| play(world, &mut scratch, 2));
    Some(memory_stats::memory_stats()?.physical_mem.saturating_sub(before) as f64 / 1e6)
}
