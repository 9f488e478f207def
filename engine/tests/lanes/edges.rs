//! Under the seat rule, every call takes a point on any edge of the board, for either side.

use twinstep_engine::lanes::{
    Board, Building, Cell, Crowd, CrowdUnit, FrameRule, InstructionSet, RouteRequest, Scratch,
    Side, Tunnel, UnitSpec, Vec2, World,
};

use crate::scene::{frames, knight};

const SIZE: Vec2 = Vec2::new(18_000, 32_000);

/// The corners, and a point of each edge. Those of the long edges are in the river.
fn edge_points() -> impl Iterator<Item = Vec2> {
    let points = [0, 7000, SIZE.x].map(|x| [0, 16_100, SIZE.y].map(|y| Vec2::new(x, y)));
    points.into_iter().flatten().filter(|point| point.x != 7000 || point.y != 16_100)
}

/// A world in which `side` has used `point` in every event. Side 1's is the twin of side 0's.
fn world_using(side: Side, point: Vec2) -> World {
    let seen = |point| if side == Side::One { SIZE - point } else { point };
    let (edge, inland) = (seen(point), seen(Vec2::new(6000, 9000)));
    let unit = |pos: Vec2| knight(side, pos.x, pos.y);
    let mut world = World::new(Board::standard(), frames()[1]);
    world.add_building(0, Building::new(side, edge, 400)).unwrap();
    world.add_unit(1, UnitSpec { deploy_ms: 200, ..unit(edge) }).unwrap();
    world.add_unit(2, unit(edge)).unwrap();
    world.add_unit(3, unit(inland)).unwrap();
    let tunnel = Some(Tunnel { to: edge, speed: 1000 });
    world.add_unit(4, UnitSpec { tunnel, ..unit(inland) }).unwrap();
    world.set_targets(1, &[3]);
    world.set_targets(3, &[0]);
    world.knock_back(2, edge, 900).unwrap();
    world
}

#[test]
fn a_unit_stands_on_its_own_edges_and_just_inside_the_others() {
    let placed = |side, pos: Vec2| {
        let mut world = World::new(Board::standard(), frames()[1]);
        world.add_unit(1, knight(side, pos.x, pos.y)).unwrap();
        let mut crowd = Crowd::new(Board::standard(), FrameRule::Seat);
        crowd.add_unit(CrowdUnit::new(side, pos, 500)).unwrap();
        assert!(crowd.units().map(|unit| unit.pos).eq(world.units().map(|unit| unit.pos())));
        world.unit(1).unwrap().pos()
    };
    assert_eq!(placed(Side::Zero, Vec2::new(0, 32_000)), Vec2::new(0, 31_999));
    assert_eq!(placed(Side::One, Vec2::new(0, 32_000)), Vec2::new(1, 32_000));
}

#[test]
fn both_seats_play_alike_from_every_edge() {
    for (point, set) in
        edge_points().flat_map(|it| InstructionSet::available().map(move |s| (it, s)))
    {
        let mut twins = [Side::Zero, Side::One].map(|side| world_using(side, point));
        let mut scratch = Scratch::with_instruction_set(set);
        for _ in 0..60 {
            scratch.step_together(&mut twins);
            let rotated = twins[1].units().map(|unit| (SIZE - unit.pos(), unit.mode()));
            assert!(
                twins[0].units().map(|unit| (unit.pos(), unit.mode())).eq(rotated),
                "{point:?}"
            );
        }
    }
}

#[test]
fn both_seats_get_the_same_route_from_and_to_every_edge() {
    let (board, mut scratch) = (Board::standard(), Scratch::new());
    for (start, target) in edge_points().flat_map(|it| edge_points().map(move |to| (it, to))) {
        for tunnels in [false, true] {
            let mut nodes = |side, start, target| {
                let request =
                    RouteRequest { tunnels, ..RouteRequest::new(side, start, target, 900) };
                scratch.route(&board, frames()[1], &[], &request).unwrap().nodes.to_vec()
            };
            let twin = nodes(Side::One, SIZE - start, SIZE - target);
            let rotated = twin.iter().map(|node| Cell::new(35 - node.col, 63 - node.row));
            assert!(rotated.eq(nodes(Side::Zero, start, target)), "{start:?} to {target:?}");
            assert!(start == target || !twin.is_empty());
        }
    }
}

#[test]
fn both_seats_of_a_crowd_move_alike_from_every_edge() {
    for (pos, aim) in edge_points().flat_map(|it| edge_points().map(move |to| (it, to))) {
        let moved = |side, pos, aim| {
            let mut crowd = Crowd::new(Board::standard(), FrameRule::Seat);
            let unit = CrowdUnit::new(side, pos, 500);
            crowd.add_building(Building::new(side, pos, 300)).unwrap();
            let unit = CrowdUnit { aim, waypoint: Some(aim), speed: 90, deploying: true, ..unit };
            crowd.add_unit(unit).unwrap();
            crowd.pass(&mut Scratch::new());
            crowd.units().next().unwrap().pos
        };
        assert_eq!(moved(Side::Zero, pos, aim), SIZE - moved(Side::One, SIZE - pos, SIZE - aim));
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_world_that_uses_the_edges_is_saved_and_restored() {
    let mut scratch = Scratch::new();
    for (point, side) in edge_points().flat_map(|it| [(it, Side::Zero), (it, Side::One)]) {
        let mut world = world_using(side, point);
        for _ in 0..60 {
            let save = serde_json::to_string(&world).unwrap();
            let mut restored: World = serde_json::from_str(&save).unwrap();
            scratch.step_together([&mut world, &mut restored]);
            assert!(world.units().eq(restored.units()), "{point:?}");
        }
    }
}
