//! Whether a failure comes back: always, only after other cases, or now and then.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::examine::{Examined, Examiner};
use crate::base::error::Error;
use crate::compare::failure::{Counterpart, Failure};
use crate::compare::pair::Verdict;
use crate::evidence::recurrence::{Recurrence, Reruns};
use crate::kind::case::Case;
use crate::kind::game::GameTwin;
use crate::store::entry::Entry;
use crate::store::history::MAX_CASES;

/// How thoroughly a case is run again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Once,
    /// Enough to choose how to shrink it. It ends at the first pass.
    Quick,
    /// Enough to report. An engine that is wrong three times in four fails all of these once in 10,000.
    Full,
}

impl Effort {
    pub fn tries(self) -> u32 {
        match self {
            Self::Once => 1,
            Self::Quick => 6,
            Self::Full => 32,
        }
    }

    /// Where tries are slow, there are only as many as fit in this time.
    fn time(self, entry: &Entry, failure: &Failure) -> Duration {
        Duration::from_secs(match self {
            Self::Once | Self::Quick => 3,
            Self::Full if failure.is_time_out() || !entry.history.is_empty() => 10,
            Self::Full => 40,
        })
    }
}

/// The cases that an engine had been given before a failure, since it last started.
pub trait Earlier: Sync {
    fn count(&self) -> usize;

    /// The last `count` of them, or as many of those as are still known.
    fn last(&self, count: usize) -> Vec<Case>;

    /// The cases that came after it in the same batch.
    fn rest_of_batch(&self) -> &[Case] {
        &[]
    }
}

impl Earlier for Vec<Case> {
    fn count(&self) -> usize {
        self.len()
    }

    fn last(&self, count: usize) -> Vec<Case> {
        self[self.len().saturating_sub(count)..].to_vec()
    }
}

impl Examiner<'_> {
    /// Works out the recurrence of `found`, and gives it the history that it needs.
    pub fn classify(&mut self, found: &mut Examined, earlier: &dyn Earlier) -> Result<(), Error> {
        if !found.failure.can_vary() {
            return Ok(());
        }
        self.watch.progress.doing("rerunning on a fresh engine");
        self.excuse = None;
        self.blame_history(found)?;
        self.narrow_game(found)?;
        self.unbind(found)?;
        let (own, failure) = (found.entry.history.clone(), found.failure.clone());
        let alone = alone(&found.entry, &failure);
        let mut reruns = Reruns::default();
        self.rerun(&alone, &failure, Effort::Quick, &mut reruns)?;
        if reruns.all_failed() {
            (found.entry, found.reruns) = (alone, Some(reruns));
            // A reference that never gives one outcome twice looks like a steady bug.
            return self.blame_reference(found, Effort::Once).map(drop);
        }
        if self.blame_reference(found, Effort::Full)? {
            return Ok(());
        }
        if let Some((entry, failure)) = self.unlike_repeat(&alone, &failure)? {
            *found = Examined::as_seen(&Entry { history: own, ..entry }, &failure);
            return self.classify(found, earlier);
        }
        self.rerun(&alone, &failure, Effort::Full, &mut reruns)?;
        if reruns.failed == 0 {
            let earlier = if own.is_empty() { earlier } else { &own };
            if let Some((entry, reruns)) = self.find_history(&alone, &failure, earlier)? {
                (found.entry, found.reruns) = (entry, Some(reruns));
                found.recurrence = Recurrence::NeedsHistory;
                return Ok(());
            }
        }
        found.recurrence = Recurrence::Flaky;
        found.reruns = Some(reruns);
        if reruns.failed > 0 {
            found.entry = alone;
        } else if failure.twin().is_some() {
            // All that is known is that the same calls have not given the same states.
            found.failure = failure.in_twin(Some(GameTwin::Repeat));
        }
        Ok(())
    }

    /// Has a game be filled in, and have only the twin that fails.
    fn narrow_game(&mut self, found: &mut Examined) -> Result<(), Error> {
        if found.entry.case.is_game()
            && let Some(failure) = self.pair.judge_entry(&found.entry)?.failure()
            && let Some(entry) =
                self.pair.narrowed.take().filter(|_| failure.symptom() == found.failure.symptom())
        {
            (found.entry, found.failure) = (entry, failure);
        }
        Ok(())
    }

    /// How a game fails to repeat, if it ever does, where `failure` is that of another twin.
    fn unlike_repeat(
        &mut self,
        game: &Entry,
        failure: &Failure,
    ) -> Result<Option<(Entry, Failure)>, Error> {
        if failure.twin().is_none_or(|twin| twin == GameTwin::Repeat) {
            return Ok(None);
        }
        let entry =
            Entry::from(game.case.with_script(&game.case.script().for_twin(GameTwin::Repeat)));
        let (start, time) = (Instant::now(), Effort::Quick.time(game, failure));
        for _ in (0..8 * Effort::Full.tries()).take_while(|_| start.elapsed() < time) {
            if let Some(failure) =
                self.pair.judge_entry(&entry)?.failure().filter(|it| it.twin().is_some())
            {
                return Ok(Some((entry, failure)));
            }
        }
        Ok(None)
    }

    /// Makes it the reference's failure if that gives another outcome when asked again, and says so.
    pub(super) fn blame_reference(
        &mut self,
        found: &mut Examined,
        effort: Effort,
    ) -> Result<bool, Error> {
        let Failure::Differs(Counterpart::Engine, difference) = &found.failure else {
            return Ok(false);
        };
        let (start, time) = (Instant::now(), effort.time(&found.entry, &found.failure));
        for _ in (0..effort.tries()).take_while(|_| start.elapsed() < time) {
            let frame = difference.frames[0].as_ref();
            if let Some(failure) =
                self.pair.unlike_itself(&found.entry.case, difference.frame, frame)?
            {
                (found.failure, found.recurrence, found.reruns) =
                    (failure, Recurrence::Flaky, None);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Where the engine does not get through the history, makes the case that stops it the case.
    fn blame_history(&mut self, found: &mut Examined) -> Result<(), Error> {
        if found.failure.difference().is_none()
            && let Some((at, failure)) = self.pair.play(&found.entry, false)?
        {
            let history = &found.entry.history;
            found.entry = Entry { history: history[..at].to_vec(), ..history[at].clone().into() };
            found.failure = failure;
        }
        // The case itself may have been sent, and will not be asked for.
        self.pair.reset();
        Ok(())
    }

    /// Takes a vector's case without its outcome, if it fails so against the program at hand too.
    /// Only then is there an outcome for each smaller case.
    fn unbind(&mut self, found: &mut Examined) -> Result<(), Error> {
        if found.failure.is_against_vector() && self.pair.against().is_some() {
            let bare = [found.entry.bare()];
            self.pair.reset();
            let symptom = found.failure.symptom();
            if let Some((_, failure)) =
                self.pair.first_to_fail(&bare, |it| it.symptom() == symptom)?
            {
                ([found.entry], found.failure) = (bare, failure);
            }
        }
        Ok(())
    }

    /// A history after which `alone` fails every time. The cheapest to play are tried first.
    fn find_history(
        &mut self,
        alone: &Entry,
        failure: &Failure,
        earlier: &dyn Earlier,
    ) -> Result<Option<(Entry, Reruns)>, Error> {
        const RECENT: [usize; 3] = [16, 256, 4_096];
        self.watch.progress.doing("playing the earlier cases again");
        let count = earlier.count().min(MAX_CASES);
        let recent = RECENT.into_iter().filter(|&few| few < count).map(|few| earlier.last(few));
        let smallest = earlier.last(256).into_iter().min_by_key(|case| case.to_json().len());
        let whole = smallest.into_iter().flat_map(|filler| {
            // A counter of cases wraps whatever they are, so one small case may stand for all.
            [0, count].into_iter().map(move |exact| {
                let known = earlier.last(exact);
                std::iter::repeat_n(filler.clone(), count - known.len()).chain(known).collect_vec()
            })
        });
        // Cases that are stepped together can disturb each other in any order.
        let later = Some(earlier.rest_of_batch().to_vec()).filter(|cases| !cases.is_empty());
        for history in recent.chain(whole).chain(later) {
            if let Some(found) = self.fails_after(history, alone, failure)? {
                return Ok(Some(found));
            }
        }
        // A counter of anything else wraps at another place when the case is given again and again.
        let most = count.saturating_mul(2).clamp(256, MAX_CASES) as u32;
        match self.repeat(alone, failure, most, 1)? {
            Reruns { failed: 1, of: of @ 2.. } => {
                self.fails_after(vec![alone.case.clone(); of as usize - 1], alone, failure)
            }
            _ => Ok(None),
        }
    }

    fn fails_after(
        &mut self,
        history: Vec<Case>,
        alone: &Entry,
        failure: &Failure,
    ) -> Result<Option<(Entry, Reruns)>, Error> {
        let (entry, mut reruns) = (Entry { history, ..alone.clone() }, Reruns::default());
        self.rerun(&entry, failure, Effort::Quick, &mut reruns)?;
        if reruns == (Reruns { failed: 1, of: 1 }) {
            // However long it takes, once could be chance.
            reruns.add(self.fails_afresh(&entry, failure)?);
        }
        Ok(reruns.all_failed().then_some((entry, reruns)))
    }

    /// Runs `entry` on fresh engines, and adds what happens to `reruns`.
    pub(super) fn rerun(
        &mut self,
        entry: &Entry,
        failure: &Failure,
        effort: Effort,
        reruns: &mut Reruns,
    ) -> Result<(), Error> {
        let (start, time) = (Instant::now(), effort.time(entry, failure));
        while reruns.of < effort.tries()
            && (effort == Effort::Full || reruns.all_failed())
            && (reruns.of == 0 || start.elapsed() + self.last_try <= time)
        {
            reruns.add(self.fails_afresh(entry, failure)?);
        }
        Ok(())
    }

    /// Gives `entry` to one fresh engine up to `most` times, or until it has had `failures`.
    pub(super) fn repeat(
        &mut self,
        entry: &Entry,
        failure: &Failure,
        most: u32,
        failures: u32,
    ) -> Result<Reruns, Error> {
        const TIME: Duration = Duration::from_secs(10);
        let (start, mut tries) = (Instant::now(), Reruns::default());
        self.pair.reset();
        while tries.of < most && tries.failed < failures && start.elapsed() < TIME {
            tries.add(self.fails(entry, failure)?);
        }
        Ok(tries)
    }

    /// Whether a case may fail steadily. It is quick to say no, since it mostly needs no new engine.
    pub fn may_be_steady(&mut self, entry: &Entry, failure: &Failure) -> Result<bool, Error> {
        let (engines, tries) = if failure.is_time_out() { (3, 1) } else { (8, 4) };
        let alone = alone(entry, failure);
        for _ in 0..engines {
            for _ in 0..tries {
                if !self.fails(&alone, failure)? {
                    return Ok(false);
                }
            }
            self.pair.reset();
        }
        Ok(true)
    }

    /// Runs a case that once failed, often enough that a pass means that it is mended. `known` is
    /// what is known of how it failed. This gives the first verdict that is no agreement.
    pub fn retest(
        &mut self,
        entry: &Entry,
        known: Option<(Recurrence, Reruns)>,
    ) -> Result<Verdict, Error> {
        let (engines, tries) = match known {
            Some((Recurrence::Flaky, Reruns { of: 0, .. })) => (64, 8),
            Some((Recurrence::Flaky, reruns)) => (reruns.tries_to_see(0.001).clamp(8, 64), 8),
            Some(_) => (2, 4),
            None if entry.case.cost() > 1 => (2, 1),
            None => (8, 4),
        };
        for _ in 0..engines {
            self.pair.reset();
            for _ in 0..if entry.history.is_empty() { tries } else { 1 } {
                self.watch.go_on()?;
                match self.pair.judge_entry(entry)? {
                    Verdict::Agreed => {}
                    other => return Ok(other),
                }
            }
        }
        Ok(Verdict::Agreed)
    }

    fn fails_afresh(&mut self, entry: &Entry, failure: &Failure) -> Result<bool, Error> {
        let start = Instant::now();
        self.pair.reset();
        self.fails(entry, failure).inspect(|_| self.last_try = start.elapsed())
    }

    fn fails(&mut self, entry: &Entry, failure: &Failure) -> Result<bool, Error> {
        self.watch.go_on()?;
        let answer = |failure: &Failure| failure.answer_to(&entry.case);
        Ok(match self.pair.judge_entry(entry)? {
            // A baseline with stale state shows it only when it is given the history too.
            Verdict::Excused(again, by) if answer(&again) == answer(failure) => {
                self.excuse = Some(by);
                true
            }
            verdict => verdict.failure().is_some_and(|again| again.symptom() == failure.symptom()),
        })
    }
}

/// The case with no history, and with only what it takes to see `failure`.
fn alone(entry: &Entry, failure: &Failure) -> Entry {
    match failure.is_against_vector() {
        true => Entry { history: Vec::new(), ..entry.clone() },
        false => entry.case.clone().into(),
    }
}
