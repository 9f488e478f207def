//! How a generator made a case, so that it can make that case again with some of its draws edited.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::case::Case;
use super::definition::{AnyKind, Editing};
use super::origin::Relative;
use super::scope::Scope;
use crate::base::error::Error;
use crate::base::panic::catch;
use crate::edit::draws::{Choice, Unstructured};

#[derive(Clone, Debug)]
pub struct Recipe {
    pub supply: Supply,
    pub scope: Scope,
    /// Which relative of the generated case it gives, if not that case.
    pub relative: Option<Relative>,
}

#[derive(Clone, Debug)]
pub enum Supply {
    Seeded { seed: u64, index: u64 },
    Bytes(Vec<u8>),
    Draws(Vec<Choice>),
}

impl Recipe {
    /// The case with its recipe, unless it has no such relative or the generator has disowned it.
    /// With `records`, that recipe has every draw.
    pub fn make(self, kind: &AnyKind, records: bool) -> Result<Option<Case>, Error> {
        let mut u = match &self.supply {
            &Supply::Seeded { seed, index } => Unstructured::seeded(seed, kind.name, index),
            Supply::Bytes(bytes) => Unstructured::new(bytes),
            Supply::Draws(draws) => Unstructured::edited(draws),
        };
        u.record = records.then(Vec::new);
        let mut data = (kind.generate)(&mut u, &self.scope)?;
        if let Some(relative) = self.relative {
            if let Supply::Seeded { seed, index } = self.supply {
                let record = u.record;
                u = Unstructured::seeded(seed, ECHO, index);
                u.record = record;
            }
            let made = match relative {
                Relative::Echo => (kind.echo)(&mut u, &*data, &self.scope),
                Relative::Twin => (kind.twin)(&*data).map(|twin| twin.case),
            };
            let Some(made) = made else { return Ok(None) };
            data = made;
        }
        let Unstructured { record, is_rejected, discards, .. } = u;
        let recipe = Self { supply: record.map_or(self.supply, Supply::Draws), ..self };
        // Only the program could make its case again.
        let recipe = Some(recipe).filter(|_| !kind.is_foreign);
        Ok((!is_rejected).then(|| Case::made(kind, data, recipe, discards)))
    }

    /// Its seed and index, if they alone give the case.
    pub fn seed_and_index(&self) -> Option<(u64, u64)> {
        let &Supply::Seeded { seed, index } = &self.supply else { return None };
        (self.scope.is_whole() && self.relative.is_none()).then_some((seed, index))
    }

    /// Like [`make`](Self::make), where edited draws may make the generator panic.
    pub fn remake(&self, kind: &AnyKind, supply: Supply) -> Option<Case> {
        let recipe = Self { supply, scope: self.scope.clone(), relative: self.relative };
        catch(|| recipe.make(kind, true)).ok()?.ok()?
    }
}

/// The stream of the draws that make an echo of a seeded case.
pub const ECHO: &str = "echo";

/// A recipe as a file has it. Whatever it says, it gives only what the generator can make.
#[derive(Serialize, Deserialize)]
pub struct StoredRecipe {
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<Relative>,
    #[serde(flatten)]
    supply: StoredSupply,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredSupply {
    Seeded {
        seed: u64,
        index: u64,
    },
    /// The values are text, since JSON's readers have no 128-bit integers.
    Draws {
        size: u8,
        values: String,
    },
}

impl Case {
    /// Its recipe, for a file of a case that is edited through its generator.
    pub(crate) fn stored_recipe(&self) -> Option<StoredRecipe> {
        let recipe = self.recipe().filter(|_| self.editing() != Editing::Value)?;
        let supply = match recipe.seed_and_index() {
            Some((seed, index)) => StoredSupply::Seeded { seed, index },
            None => {
                let values = self.draws()?.iter().map(|draw| draw.value).join(" ");
                StoredSupply::Draws { size: recipe.scope.size, values }
            }
        };
        Some(StoredRecipe { of: recipe.relative, supply })
    }

    /// The draws that made it, with their bounds and sites.
    pub(crate) fn draws(&self) -> Option<Vec<Choice>> {
        let recipe = self.recipe()?;
        match &recipe.supply {
            Supply::Draws(draws) if draws.iter().all(|it| it.site.is_some()) => Some(draws.clone()),
            supply => recipe.remake(self.kind(), supply.clone())?.draws(),
        }
    }
}

impl From<StoredRecipe> for Recipe {
    fn from(StoredRecipe { of: relative, supply }: StoredRecipe) -> Self {
        let (supply, size) = match supply {
            StoredSupply::Seeded { seed, index } => (Supply::Seeded { seed, index }, index),
            StoredSupply::Draws { size, values } => {
                let values = values.split(' ').flat_map(str::parse::<i128>);
                (Supply::Draws(values.map(Choice::from).collect()), size.saturating_sub(1).into())
            }
        };
        Self { supply, scope: Scope::default().at(size), relative }
    }
}
