//! The engine's `World`, held to its own twins.

use twinstep::laws::lanes::{Match, Order};
use twinstep_harness::{GameTwin, Games, Mirror, Refusal, Simulation, Summary, Unstructured};

fn check<S: Simulation>() -> Summary {
    let out = tempfile::tempdir().unwrap();
    Games::<S>::new("match").gate().cases(400).fail_fast(true).out(out.path()).check().unwrap()
}

#[test]
fn a_world_repeats_reloads_and_rolls_back() {
    let summary = check::<Match<false>>();
    summary.assert_agreed();
    assert!(summary.kinds[0].ticks[&GameTwin::Rollback] > 5_000);
}

#[test]
fn under_the_seat_frame_it_mirrors_too() {
    let summary = check::<Match<true>>();
    summary.assert_agreed();
    assert!(summary.kinds[0].ticks[&GameTwin::Mirror] > 5_000);
}

/// The client's own frame, which favours one seat, with the mirror of the other.
struct Biased(Match<false>);

impl Simulation for Biased {
    type Setup = ();
    type Input = (u8, Order);
    type State = <Match<true> as Simulation>::State;

    const MIRROR: Option<Mirror<Self>> = match Match::<true>::MIRROR {
        Some(Mirror { setup, inputs, state }) => Some(Mirror { setup, inputs, state }),
        None => None,
    };

    fn generate(_: &mut Unstructured) {}

    fn start((): &()) -> Result<Self, Refusal> {
        Match::start(&()).map(Self)
    }

    fn suggest(&self, u: &mut Unstructured) -> Vec<Self::Input> {
        self.0.suggest(u)
    }

    fn step(&mut self, orders: &[Self::Input]) -> Result<(), Refusal> {
        self.0.step(orders)
    }

    fn state(&self) -> Self::State {
        self.0.state()
    }
}

#[test]
fn the_clients_frame_does_not() {
    assert_eq!(check::<Biased>().findings[0].twin, Some(GameTwin::Mirror));
}
