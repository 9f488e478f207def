//! Traces (`docs/laws/traces.md`): reading and writing them, and what an audit makes of a tick.

pub mod buildings;
mod excerpt;
pub mod judge;
mod read;
mod readings;
mod write;

use twinstep_reference::lanes::trace::{Pair, Sight};

use crate::audit::{LogFormat, LogReader, LoggedTick, UnitTick, Vocabulary};
use crate::laws::lanes::{Battle, FramePair, ReloadedBattle};
use crate::{AnyKind, Case, Frame, Frames, Invalid};

/// The logs of the lanes law.
#[derive(Clone, Copy, Debug)]
pub struct Traces;

fn pair(case: &Case) -> &Pair {
    case.get::<FramePair>().expect("a trace's tick is a frame pair")
}

impl LogFormat for Traces {
    fn kind(&self) -> AnyKind {
        AnyKind::of::<FramePair>()
    }

    fn vocabulary(&self) -> Vocabulary {
        judge::VOCABULARY
    }

    fn open(&self, line: &str) -> Option<Result<Box<dyn LogReader>, Invalid>> {
        Some(read::Reader::open(line)?.map(|reader| Box::new(reader) as _))
    }

    fn resembles(&self, line: &str) -> bool {
        read::resembles(line)
    }

    fn units_field(&self) -> Option<&'static str> {
        Some("bodies")
    }

    fn judge(&self, case: &Case) -> (Frame, Vec<UnitTick>) {
        let (outcome, units) = judge::judge(pair(case), Sight::Updated);
        (Frame::new(outcome), units)
    }

    fn reread(
        &self,
        tick: &LoggedTick,
        next: Option<&LoggedTick>,
    ) -> Vec<(&'static str, Vec<UnitTick>)> {
        readings::all(pair(&tick.case), &tick.first_seen, next.map(|next| pair(&next.case)))
    }

    fn excerpt(&self, case: &Case, unit: u64, source: &str) -> String {
        write::two_frames(excerpt::cut_down(pair(case), unit as i64), source)
    }

    fn excerpted_unit(&self, case: &Case) -> Option<u64> {
        pair(case).unit?.try_into().ok()
    }

    fn write<'a>(
        &self,
        case: &'a Case,
        source: &str,
        frames: Frames<'a>,
    ) -> Option<Box<dyn Iterator<Item = String> + 'a>> {
        let reloaded = || case.get::<ReloadedBattle>();
        Some(Box::new(write::battle(case.get::<Battle>().or_else(reloaded)?, source, frames)))
    }
}
