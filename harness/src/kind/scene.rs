//! What a law draws with. Coordinates are the law's own, and the page scales them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The part of a picture that does not depend on the outcome.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stage {
    /// The width and height of the world, whose corner is the origin.
    pub size: [i64; 2],
    /// The side of one cell of `ground`.
    pub cell: i64,
    /// The ground, a letter to a cell, row 0 first. It may be empty.
    pub ground: Vec<String>,
    /// What each letter of `ground` is.
    pub legend: Vec<Ground>,
    /// What the case gives: obstacles, starts, aims.
    pub props: Vec<Prop>,
}

/// One sort of ground.
#[derive(Clone, Debug, Serialize)]
pub struct Ground {
    /// Its letter in [`Stage::ground`].
    pub letter: char,
    /// Its name in the legend. Usual names, such as `road`, `river` and `forest`, get their usual
    /// colours.
    pub name: String,
    /// How hard it is to cross, from 0 (the easiest, drawn lightest) to 100 (drawn hatched).
    pub hardness: u8,
}

/// A shape of the stage, and the frames in which it is there.
#[derive(Clone, Debug, Serialize)]
pub struct Prop {
    /// What is drawn.
    pub shape: Shape,
    /// The frames that show it; `None` is all of them.
    pub frames: Option<Range<usize>>,
}

impl From<Shape> for Prop {
    fn from(shape: Shape) -> Self {
        Self { shape, frames: None }
    }
}

/// Something to draw. The page styles it by whose it is: the stage's, the reference's or the engine's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A round body, to scale.
    Disc {
        /// Where it is.
        centre: [i64; 2],
        /// How large it is.
        radius: i64,
        /// The way it faces, at any length; zero for none.
        #[serde(default)]
        facing: [i64; 2],
        /// Its first word names the body from frame to frame, and is written on it. The rest is a
        /// remark, written below it.
        #[serde(default)]
        label: String,
    },
    /// A [disc](Self::Disc) that is tinted by the side, or team, that it is on.
    Body {
        /// Its side, as the legend names it.
        side: i64,
        /// Where it is.
        centre: [i64; 2],
        /// How large it is.
        radius: i64,
        /// As a disc's.
        #[serde(default)]
        facing: [i64; 2],
        /// As a disc's.
        #[serde(default)]
        label: String,
    },
    /// An upright rectangle.
    Box {
        /// Its lowest corner.
        from: [i64; 2],
        /// Its highest corner.
        to: [i64; 2],
    },
    /// A line through points, each of them marked.
    Path {
        /// The points, in order.
        points: Vec<[i64; 2]>,
    },
    /// A vector, to scale.
    Arrow {
        /// Its tail.
        from: [i64; 2],
        /// Its head.
        to: [i64; 2],
        /// What it is, in a few words.
        #[serde(default)]
        label: String,
    },
    /// A point of interest.
    Mark {
        /// Where it is.
        at: [i64; 2],
        /// What it is, in a word.
        #[serde(default)]
        label: String,
    },
}

impl Shape {
    /// The largest of its coordinates along an axis, whatever its sign.
    pub(crate) fn reach(&self, axis: usize) -> i64 {
        let (points, margin) = match self {
            &Self::Disc { centre, radius, .. } | &Self::Body { centre, radius, .. } => {
                (vec![centre], radius)
            }
            &Self::Box { from, to } | &Self::Arrow { from, to, .. } => (vec![from, to], 0),
            Self::Path { points } => (points.clone(), 0),
            &Self::Mark { at, .. } => (vec![at], 0),
        };
        points.iter().map(|it| it[axis].saturating_abs().saturating_add(margin)).max().unwrap_or(0)
    }
}
