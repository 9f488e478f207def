//! Playing one tick of a log.

use twinstep_engine::lanes::{
    Board, Building, Cell, Error, FrameRule, Gate, LoggedUnit, Mode, Mover, Replay, Rules, Scratch,
    Side, Turn, UnitSpec, Vec2, World,
};

fn replay_of(units: &[LoggedUnit<'_>]) -> Replay {
    let mut replay = Replay::new(Board::standard(), Rules::default());
    (0..).zip(units).for_each(|(id, &unit)| replay.add_unit(id, unit).unwrap());
    replay
}

fn unit_at<'a>(x: i32, y: i32) -> LoggedUnit<'a> {
    LoggedUnit::new(Side::Zero, Vec2::new(x, y), 500)
}

/// Where the last unit is after an update, once `first` has taken the turn of unit 0.
fn last_pos(replay: &mut Replay, first: impl Fn(&mut Turn<'_>) -> Result<(), Error>) -> Vec2 {
    let mut pos = Vec2::ZERO;
    let played = replay.play(&mut Scratch::new(), |turn| match turn.unit().id() {
        0 => first(turn),
        _ => turn.update(0).map(|unit| pos = unit.pos()),
    });
    played.unwrap();
    pos
}

#[test]
fn a_replayed_tick_is_the_worlds_own() {
    let rules = Rules { frame: FrameRule::Seat, ..Rules::default() };
    let tower = Building::new(Side::Zero, Vec2::new(3500, 6500), 1000);
    let mut world = World::new(Board::standard(), rules);
    world.add_building(9, tower).unwrap();
    for id in 0..4 {
        let pos = Vec2::new(3000 + 300 * id as i32, 18_000);
        world.add_unit(id, UnitSpec::new(Side::One, pos, 500, 90)).unwrap();
        world.set_targets(id, &[9]);
    }
    let (mut scratch, mut replay) = (Scratch::new(), replay_of(&[]));
    for _ in 0..200 {
        let before = world.clone();
        world.step(&mut scratch);
        replay.reset(Board::standard(), rules);
        replay.add_building(9, tower).unwrap();
        for (then, now) in before.units().zip(world.units()) {
            let unit = LoggedUnit {
                mode: now.mode(),
                gate: Gate::Target { id: 9, reach: 500 },
                facing: then.facing(),
                offset: then.offset(),
                segment: then.segment(),
                nodes: &Vec::from_iter(then.nodes()),
                ..LoggedUnit::new(Side::One, then.pos(), 500)
            };
            replay.add_unit(now.id(), unit).unwrap();
        }
        let mut expected = world.units();
        let played = replay.play(&mut scratch, |turn| {
            // A try leaves nothing behind.
            turn.update(20_000)?;
            assert_eq!(Some(turn.update(90)?), expected.next());
            Ok(())
        });
        assert!(played.is_ok() && expected.next().is_none());
    }
}

#[test]
fn a_placed_unit_pushes_only_if_it_started_in_a_shared_bucket() {
    let place = |turn: &mut Turn<'_>| turn.place(Vec2::new(8600, 9000), Vec2::ZERO, 0);
    let pushed_from = |x| last_pos(&mut replay_of(&[unit_at(x, 9000), unit_at(8700, 9000)]), place);
    assert_eq!(pushed_from(10_989), Vec2::new(8850, 9000));
    assert_eq!(pushed_from(10_990), Vec2::new(8700, 9000));
}

#[test]
fn a_cancelled_hop_is_tangible() {
    let nodes = &[34, 33, 32, 31, 30, 29].map(|row| Cell::new(18, row));
    let jumper = LoggedUnit { mover: Mover::Jumper, nodes, ..unit_at(9250, 14_000) };
    let mut replay = replay_of(&[jumper, unit_at(9500, 14_000)]);
    let hop = |turn: &mut Turn<'_>| turn.update(60).map(|unit| assert_eq!(unit.nodes().len(), 1));
    assert_eq!(last_pos(&mut replay, hop), Vec2::new(9500, 14_000));
    let cancelled = last_pos(&mut replay, |turn| hop(turn).map(|()| turn.cancel_hop()));
    assert_ne!(cancelled, Vec2::new(9500, 14_000));
}

#[test]
fn the_log_can_stand_in_for_the_gate() {
    let (old, new) = (Cell::new(18, 25), Cell::new(10, 18));
    let walk = |gate, changed| {
        let segment = Vec2::new(9, 255);
        let mut replay =
            replay_of(&[LoggedUnit { gate, segment, nodes: &[old], ..unit_at(9250, 9250) }]);
        replay.mark_buildings_changed(changed);
        let mut after = None;
        let played = replay.play(&mut Scratch::new(), |turn| {
            turn.update(0).map(|unit| after = unit.nodes().next().zip(Some(unit.segment())))
        });
        played.unwrap();
        after.unwrap()
    };
    assert_eq!(walk(Gate::KeptPath, Side::One), (old, Vec2::new(9, 255)));
    assert_eq!(walk(Gate::KeptPath, Side::Zero), (old, Vec2::new(0, 256)));
    assert_eq!(walk(Gate::NoTarget, Side::Zero), (old, Vec2::new(9, 255)));
    assert_eq!(walk(Gate::Replanned(new), Side::One).0, new);
}

#[test]
fn values_outside_the_limits_are_refused() {
    let (unit, off_board) = (unit_at(9000, 9000), Cell::new(36, 0));
    let mut replay = replay_of(&[LoggedUnit { mode: Mode::Leaping, ..unit }]);
    let refused = [
        unit_at(i32::MIN, 0),
        LoggedUnit { radius: 0, ..unit },
        LoggedUnit { mass: -1, ..unit },
        LoggedUnit { offset: 201, ..unit },
        LoggedUnit { facing: Vec2::new(257, 0), ..unit },
        LoggedUnit { segment: Vec2::new(0, -257), ..unit },
        LoggedUnit { nodes: &[off_board], ..unit },
        LoggedUnit { gate: Gate::Replanned(off_board), ..unit },
        LoggedUnit { gate: Gate::Target { id: 0, reach: 45_001 }, ..unit },
    ];
    for unit in refused {
        assert!(matches!(replay.add_unit(1, unit), Err(Error::OutOfRange { .. })), "{unit:?}");
    }
    assert_eq!(replay.add_unit(0, unit), Err(Error::DuplicateId(0)));
    assert!(replay.add_previous_building(Building::new(Side::One, unit.pos, 0)).is_err());
    let played = replay.play(&mut Scratch::new(), |turn| {
        assert!(turn.place(Vec2::new(18_000, 0), Vec2::ZERO, 0).is_err());
        assert_eq!(turn.update(20_000)?.pos(), unit.pos);
        turn.update(20_001).map(|_| ())
    });
    assert!(matches!(played, Err(Error::OutOfRange { field: "speed", value: 20_001, .. })));
}
