//! Route requests (2.5), with a memo of searches that outlives the case.

use std::collections::HashMap;

use super::board::Board;
use super::boxes::Boxes;
use super::case::{Mover, Rules, WaterRule};
use super::search::{Prices, Search};
use crate::fault::Fault;
use crate::math::V;

const MEMO_ENTRIES: usize = 1 << 14;

/// The board as one side sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub board: &'a Board,
    pub boxes: &'a Boxes,
    pub rules: Rules,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    board: u64,
    boxes: u64,
    prices: Prices,
    start: u32,
    goal: u32,
}

#[derive(Default)]
pub struct Planner {
    search: Search,
    memo: HashMap<Key, Vec<u32>>,
}

impl Planner {
    /// The nodes, goal first, or `None` if the request fails.
    pub fn request(
        &mut self,
        view: View,
        mover: Mover,
        from: V,
        goal: Option<u32>,
    ) -> Option<Vec<u32>> {
        let (start, goal) = (view.board.index_at(from), goal?);
        let prices = match mover {
            Mover::Flyer => return Some(vec![goal]),
            _ if start == goal => return Some(Vec::new()),
            Mover::Walker if view.rules.water == WaterRule::Wall => Prices::Walled,
            Mover::Walker => Prices::Walker,
            Mover::Jumper | Mover::Hoverer => Prices::Floater,
            Mover::Tunneller => Prices::Tunneller,
        };
        let keyed = match prices {
            Prices::Walled if Fault::MemoLacksWallRule.on() => Prices::Walker,
            Prices::Floater if Fault::MemoLacksWaterPrice.on() => Prices::Walker,
            _ => prices,
        };
        if self.memo.len() >= MEMO_ENTRIES {
            self.memo.clear();
        }
        let key =
            Key { board: view.board.hash, boxes: view.boxes.hash, prices: keyed, start, goal };
        let nodes =
            self.memo.entry(key).or_insert_with(|| self.search.run(view, prices, start, goal));
        (!nodes.is_empty()).then(|| nodes.clone())
    }
}
