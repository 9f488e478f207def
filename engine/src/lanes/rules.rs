//! The two sides, and the rules that can be switched.

use super::geometry::{DIRECTION_LEN, Vec2};

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::NoUninit)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(u8)]
pub enum Side {
    /// Attacks toward larger `y`.
    #[default]
    Zero,
    /// Attacks toward smaller `y`.
    One,
}

impl Side {
    /// The facing of a new unit.
    pub(super) fn forward(self) -> Vec2 {
        match self {
            Self::Zero => Vec2::new(0, DIRECTION_LEN),
            Self::One => Vec2::new(0, -DIRECTION_LEN),
        }
    }
}

/// What water is to a walker's search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum WaterRule {
    /// Expensive, but passable.
    #[default]
    Priced,
    /// Never entered.
    Wall,
}

/// Whose buildings box cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BoxRule {
    /// Those of both sides.
    #[default]
    All,
    /// Only those of the mover's side.
    Friendly,
}

/// The coordinates in which side 1 is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum FrameRule {
    /// The board's own, as in the client. Ties then favour one seat.
    #[default]
    Absolute,
    /// The board turned by 180°, so that both seats play alike. A point may then lie on any edge
    /// of the board. A unit put on an edge that its side cannot walk to stands 1 further in.
    Seat,
}

/// The rules that can be switched. The default is the client's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rules {
    /// What water is to a walker's search.
    pub water: WaterRule,
    /// Whose buildings box cells.
    pub boxes: BoxRule,
    /// Whether a boxed cell makes a poor goal.
    pub goal_avoids_boxes: bool,
    /// The coordinates in which side 1 is worked out.
    pub frame: FrameRule,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            water: WaterRule::Priced,
            boxes: BoxRule::All,
            goal_avoids_boxes: true,
            frame: FrameRule::Absolute,
        }
    }
}

impl Rules {
    /// The side whose boxes `side` uses: where both see the same ones, only side 0's are kept.
    pub(super) fn box_owner(self, side: Side) -> Side {
        let shared = self.boxes == BoxRule::All && self.frame == FrameRule::Absolute;
        if shared { Side::Zero } else { side }
    }
}
