//! Section 5: rotating by 180°, which is how side 1 is worked out under `frame: "seat"`.

use super::body::Body;
use super::numbers::{ZERO, sub};
use crate::lanes::{Board, Building, Cell, FrameRule, Point, Rules, route};

/// Whether a unit of `side` is worked out on the rotated world.
pub fn is_rotated(rules: Rules, side: i64) -> bool {
    rules.frame == FrameRule::Seat && side == 1
}

pub fn rotate_point(board: &Board, point: Point) -> Point {
    sub([board.width(), board.height()], point)
}

pub fn rotate_cell(board: &Board, cell: Cell) -> Cell {
    sub([board.cols() - 1, board.rows() - 1], cell)
}

pub fn negate(vector: Point) -> Point {
    sub(ZERO, vector)
}

pub fn rotate_board(board: &Board) -> Board {
    let terrain = |cell| board.terrain(rotate_cell(board, cell)).expect("it is on the board");
    Board::from_fn(board.cols(), board.rows(), terrain).expect("the size is kept")
}

pub fn rotate_building(board: &Board, building: &Building) -> Building {
    Building { side: 1 - building.side, pos: rotate_point(board, building.pos), ..*building }
}

pub fn rotate_bodies(board: &Board, bodies: &mut [Body]) {
    for body in bodies {
        body.side = 1 - body.side;
        body.pos = rotate_point(board, body.pos);
        body.start = rotate_point(board, body.start);
        body.facing = negate(body.facing);
    }
}

pub fn rotate_request(request: &route::Case) -> route::Case {
    let board = &request.board;
    route::Case {
        board: rotate_board(board),
        side: 1 - request.side,
        start: rotate_point(board, request.start),
        target: rotate_point(board, request.target),
        buildings: request.buildings.iter().map(|it| rotate_building(board, it)).collect(),
        ..*request
    }
}
