//! What the harness adds to a tick of a simulation in this process, beside a bare loop that makes the
//! same calls. Both run on one thread, in turns, and the best turn counts.

use std::hint::black_box;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use twinstep_harness::{Draw, Games, Refusal, Simulation, Unstructured};

const TURNS: usize = 7;
/// About a microsecond of them.
const ROUNDS: usize = 700;

static STEPS: AtomicU64 = AtomicU64::new(0);

struct Mixer([u64; 8]);

impl Simulation for Mixer {
    type Setup = u64;
    type Input = u8;
    type State = [u64; 8];

    fn generate(u: &mut Unstructured) -> u64 {
        u.int(0..=u64::MAX)
    }

    fn start(&seed: &u64) -> Result<Self, Refusal> {
        Ok(Self([seed; 8]))
    }

    fn suggest(&self, u: &mut Unstructured) -> Vec<u8> {
        vec![u.int(0..=255)]
    }

    fn step(&mut self, inputs: &[u8]) -> Result<(), Refusal> {
        STEPS.store(STEPS.load(Relaxed) + 1, Relaxed);
        let first = self.0[7] + u64::from(inputs.first().is_some_and(|it| it % 2 == 0));
        self.0.rotate_right(1);
        self.0[0] = (0..ROUNDS).fold(first, |it, _| (it ^ it >> 29).wrapping_mul(0x9e37_79b9)) >> 1;
        Ok(())
    }

    fn state(&self) -> [u64; 8] {
        self.0
    }

    fn save(&self) -> Option<Vec<u8>> {
        Some(self.0.map(u64::to_le_bytes).concat())
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), Refusal> {
        self.0 = std::array::from_fn(|at| u64::from_le_bytes(saved.as_chunks().0[at]));
        Ok(())
    }
}

fn nanoseconds_per_step(run: impl FnOnce()) -> f64 {
    STEPS.store(0, Relaxed);
    let start = Instant::now();
    run();
    start.elapsed().as_nanos() as f64 / STEPS.load(Relaxed) as f64
}

fn main() {
    let bare = || {
        let (mut game, other) = (Mixer([1; 8]), black_box([0; 8]));
        for _ in 0..500_000 {
            game.step(black_box(&[7])).unwrap();
            black_box(game.state() == other);
        }
    };
    let harness = || Games::<Mixer>::new("mixer").gate().cases(10_000).jobs(1).assert();
    let turns = (0..TURNS).map(|_| (nanoseconds_per_step(harness), nanoseconds_per_step(bare)));
    let (ours, bare) = turns.reduce(|best, it| (best.0.min(it.0), best.1.min(it.1))).unwrap();
    println!(
        "A step and its comparison: {bare:.0} ns bare, {ours:.0} ns in a check, ratio {:.2}",
        ours / bare
    );
}
