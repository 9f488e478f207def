//! The smaller cases that the shrinker may try: by edits of a case's value, or of its generator's draws.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::case::Case;
use super::definition::Editing;
use super::recipe::Supply;
use crate::edit::draws::Choice;
use crate::edit::moves::{DRAW_PASSES, Moves, Site, Size, structural_size};

/// The draws that tell another library's shrinker that its last case failed, and that it passed.
pub const SIMPLIFY: i128 = 1;
pub const COMPLICATE: i128 = 2;

/// The most steps that such a shrinker gets. Some go on for millions, and each costs more than the last.
pub const MAX_STEPS: usize = 4_096;

/// A case that is being shrunk.
pub struct Current {
    case: Case,
    editing: Editing,
    size: Size,
    /// `None` if it is edited as a value, or did not come from its generator.
    draws: Option<Vec<Choice>>,
    replay: Box<dyn Fn(Vec<Choice>) -> Option<Vec<Choice>>>,
}

impl Current {
    pub fn new(case: &Case) -> Self {
        let (editing, owned) = (case.editing(), case.clone());
        let draws = (editing != Editing::Value).then(|| case.draws()).flatten();
        let replay = Box::new(move |draws| owned.redrawn(draws)?.draws());
        Self { case: case.clone(), editing, size: case.size(), draws, replay }
    }

    pub fn passes(&self) -> Vec<&'static str> {
        match self.editing {
            Editing::Value => (self.case.kind().passes)(),
            _ if self.draws.is_none() => Vec::new(),
            Editing::Draws => DRAW_PASSES.iter().map(|&(name, _)| name).collect(),
            Editing::Steps => vec!["the generator's own shrinker"],
        }
    }

    /// The moves of a pass from a position on, each with a hash that tells it from others. A move that
    /// gives nothing valid and smaller still takes up its position.
    pub fn moves(&self, pass: usize, site: Site, from: usize) -> Moves<'_, Option<(u64, Case)>> {
        let (case, draws) = (&self.case, self.draws.as_deref().unwrap_or_default());
        let moved: Moves<Option<Case>> = match self.editing {
            Editing::Value => Box::new((case.kind().moves)(case, pass, site, from).map(Some)),
            Editing::Draws => Box::new(
                DRAW_PASSES[pass].1.moves(draws, &self.replay, from).map(|it| case.redrawn(it)),
            ),
            Editing::Steps => {
                let steps = (0..MAX_STEPS.saturating_sub(draws.len()))
                    .map(|passed| [vec![SIMPLIFY], vec![COMPLICATE; passed]].concat());
                Box::new(
                    steps
                        .map(|steps| case.redrawn(after_steps(draws, steps)))
                        .take_while(Option::is_some),
                )
            }
        };
        Box::new(moved.map(|moved| self.hashed_if_smaller(moved?)))
    }

    fn hashed_if_smaller(&self, moved: Case) -> Option<(u64, Case)> {
        moved.validate().ok()?;
        let size = moved.size();
        let mut values = Vec::new();
        // Fewer draws for the same case are progress too: those that are left mean more.
        if self.editing == Editing::Steps || self.editing == Editing::Draws && size == self.size {
            values = values_of(&moved.draws()?);
        }
        let is_smaller = match self.editing {
            Editing::Steps => true,
            _ if values.is_empty() => size < self.size,
            _ => structural_size(&values) < structural_size(&values_of(self.draws.as_ref()?)),
        };
        (is_smaller && (moved.kind().admits)(&self.case, &moved))
            .then(|| (FxBuildHasher.hash_one((moved.data().to_json(), values)), moved))
    }
}

fn values_of(draws: &[Choice]) -> Vec<i128> {
    draws.iter().map(|draw| draw.value).collect_vec()
}

/// The draws of a case of another library's generator, with further steps before the 0 that ends them.
pub fn after_steps(draws: &[Choice], steps: Vec<i128>) -> Vec<Choice> {
    let earlier = draws.iter().copied().dropping_back(1);
    earlier.chain(steps.into_iter().map(Choice::from)).collect()
}

impl Case {
    pub(crate) fn editing(&self) -> Editing {
        (self.kind().editing)(self)
    }

    pub(crate) fn size(&self) -> Size {
        (self.kind().size)(self)
    }

    /// What its generator makes of these draws.
    pub(crate) fn redrawn(&self, draws: Vec<Choice>) -> Option<Self> {
        self.recipe()?.remake(self.kind(), Supply::Draws(draws))
    }
}
