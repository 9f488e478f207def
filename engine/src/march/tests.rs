//! The worked examples of the law, its limits, and what is refused.

use super::*;

fn priced(map: &[&str], surface: Surface) -> CostMap {
    CostMap::new(&Region::parse(map, &[], &[]).unwrap(), &Costs::default(), surface)
}

fn march(map: &CostMap, goal: (u16, u16)) -> March {
    Router::default().march(map, Cell::new(0, 0), Cell::new(goal.0, goal.1)).unwrap()
}

fn cells(march: &March) -> Vec<(u16, u16)> {
    march.path().iter().map(|cell| (cell.col, cell.row)).collect()
}

#[test]
fn peaks_are_dear_to_route_through_but_quick_to_cross() {
    let march = march(&priced(&[".^"], Surface::Squad), (1, 0));
    assert_eq!(march.cost(), Some(3500 * 100_000));
    assert_eq!(march.arrivals_us(), [0, 900_000]);
}

#[test]
fn a_river_is_dear_on_the_base_surface_and_cheap_for_a_squad() {
    let region = Region::parse(&[".."], &[".2"], &[]).unwrap();
    let on = |surface| CostMap::new(&region, &Costs::default(), surface);
    assert_eq!(on(Surface::Base).cost(Cell::new(1, 0)), Some(700));
    assert_eq!(on(Surface::Squad).cost(Cell::new(1, 0)), Some(25));
    assert_eq!(march(&on(Surface::Squad), (1, 0)).arrivals_us(), [0, 37_500]);
}

#[test]
fn a_road_only_lowers_a_cost_and_bridges_no_water() {
    let region = Region::parse(&["mfl"], &[], &["==="]).unwrap();
    let costs = Costs::default().with(Terrain::Mountain, 9).unwrap();
    let map = CostMap::new(&region, &costs, Surface::Squad);
    assert_eq!(
        [0, 1, 2, 3].map(|col| map.cost(Cell::new(col, 0))),
        [Some(22), Some(25), None, None]
    );
}

#[test]
fn the_parent_with_the_lowest_index_wins_a_tie() {
    let march = march(&priced(&["...", "..."], Surface::Squad), (2, 1));
    assert_eq!(march.cost(), Some(24_142_100));
    assert_eq!(cells(&march), [(0, 0), (1, 0), (2, 1)]);
}

#[test]
fn a_diagonal_needs_both_cells_beside_it() {
    let stuck = march(&priced(&[".~", "~."], Surface::Squad), (1, 1));
    assert_eq!((stuck.cost(), stuck.path(), stuck.arrivals_us()), (None, &[][..], &[][..]));
    assert_eq!(stuck.file_at(1_000_000).nth(1), Some([500, 500]));
    assert_eq!(march(&priced(&[".~", "~."], Surface::Base), (1, 1)).cost(), Some(14_142_100));
    assert_eq!(march(&priced(&[".~", ".."], Surface::Squad), (1, 1)).cost(), Some(20_000_000));
}

#[test]
fn a_squad_may_start_in_water_but_not_end_there() {
    let map = priced(&["~.~"], Surface::Squad);
    assert_eq!(
        [0, 1, 2].map(|col| march(&map, (col, 0)).cost()),
        [Some(0), Some(10_000_000), None]
    );
    assert_eq!(cells(&march(&priced(&["~"], Surface::Squad), (0, 0))), [(0, 0)]);
}

#[test]
fn followers_trail_the_leader_and_stop_when_it_arrives() {
    let march = march(&priced(&["......"], Surface::Squad), (5, 0));
    let xs_at = |time_us| march.file_at(time_us).take(3).map(|[x, _]| x).collect::<Vec<_>>();
    assert_eq!(xs_at(600_000), [4500, 2200, 500]);
    assert_eq!(xs_at(u64::MAX), [5500, 3200, 900]);
}

#[test]
fn the_largest_map_at_the_widest_spread_of_costs() {
    let mut rows = vec!["^".repeat(1024); 1024];
    rows[0].replace_range(..1, ".");
    let costs = Costs::default().with(Terrain::Plain, 1).unwrap();
    let costs = costs.with(Terrain::Peaks, Costs::MAX).unwrap();
    let map = CostMap::new(&Region::parse(&rows, &[], &[]).unwrap(), &costs, Surface::Squad);
    assert_eq!(march(&map, (1023, 1023)).cost(), Some(1023 * 3_535_525_000));
}

#[test]
fn a_router_forgets_its_earlier_marches() {
    let maps = [&["..^.f", "h~..m", "..l.."][..], &["^.", ".~"], &["....", "m~~.", "....", "f..."]];
    let mut router = Router::default();
    for goal in [(1, 0), (0, 1), (1, 1), (0, 0)] {
        for map in maps.map(|map| priced(map, Surface::Squad)) {
            let reused = router.march(&map, Cell::new(0, 0), Cell::new(goal.0, goal.1));
            assert_eq!(reused, Ok(march(&map, goal)));
        }
    }
}

#[test]
fn setting_tiles_gives_the_region_that_letters_do() {
    let mut region = Region::new(3, 2).unwrap();
    let tile = Tile { terrain: Terrain::Ocean, river_width: 9, road: true };
    region.set(Cell::new(2, 1), tile).unwrap();
    assert_eq!(Ok(region), Region::parse(&["...", "..~"], &["...", "..9"], &["...", "..="]));
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let parse = |map, rivers| Region::parse::<&str>(map, rivers, &[]).unwrap_err().to_string();
    assert_eq!(parse(&[], &[]), "a region has 1..=1024 columns and rows, not 0 × 0");
    assert_eq!(parse(&["..", "..."], &[]), "map must have 2 rows of 2 letters");
    assert_eq!(parse(&[".", "."], &["1"]), "rivers must have 2 rows of 1 letters");
    assert_eq!(parse(&["..", "é"], &[]), r#"map[1]: 'é' is not one of the letters ".fhm^l~""#);
    assert_eq!(Region::new(1025, 1), Err(Error::Size { cols: 1025, rows: 1 }));

    for cost in [0, Costs::MAX + 1] {
        assert_eq!(
            Costs::default().with(Terrain::Lake, cost),
            Err(Error::Cost(Terrain::Lake, cost))
        );
    }
    let flood = Tile { river_width: 10, ..Tile::default() };
    assert_eq!(Region::new(1, 1).unwrap().set(Cell::new(0, 0), flood), Err(Error::RiverWidth(10)));

    let map = priced(&[".."], Surface::Base);
    let march = |start, goal| Router::default().march(&map, start, goal).unwrap_err().to_string();
    let origin = Cell::new(0, 0);
    assert_eq!(march(Cell::new(2, 0), origin), "start (2, 0) is off the map of 2 × 1 cells");
    assert_eq!(march(origin, Cell::new(0, 1)), "goal (0, 1) is off the map of 2 × 1 cells");
}
