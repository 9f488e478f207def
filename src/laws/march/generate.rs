//! Marches that are valid by construction: a theme of land, then costs and times aimed at the
//! law's boundaries. Most maps are small, and a few have the size of a real region or the limit.

use twinstep_reference::march::{self, Case, Costs, Surface, Terrain, limit};

use super::March;
use crate::laws::bounds::Bounded;
use crate::laws::edges::{about_a_power, beside, bulk, end_or_any, rarely, sized, within_scope};
use crate::laws::inputs::with_special_values;
use crate::{Draw, Scope, Unstructured};

const SIDE: i64 = limit::SIDE as i64;
/// Aiming a time takes a run of the reference, which is worth it only on a map this small.
const AIMED_CELLS: u64 = 4_096;

pub fn march(u: &mut Unstructured, scope: &Scope) -> Case {
    let near_tie = u.chance(1, 25) && !scope.standard_only() && scope.holds(0, 2 * limit::SIDE);
    let mut case = if near_tie { nearly_tied(u, scope) } else { region(u, scope) };
    case.surface = super::SURFACE.kept(case.surface, scope);
    let members = if rarely(u, scope, 50) { limit::MEMBERS } else { u.int(1..=4) };
    case.members =
        scope.max_bodies().map_or(members, |most| (members as usize).min(most.max(1)) as i64);
    if u.chance(2, 3) {
        case.times_us = times(u, scope, &case);
    }
    with_special_values::<March>(u, case, scope, super::vary::inputs)
}

fn region(u: &mut Unstructured, scope: &Scope) -> Case {
    // A fast path for such a size is worth having only for a map with everything on it.
    let is_binary = rarely(u, scope, 12);
    let size = within_scope(if is_binary { binary_size(u) } else { size(u, scope) }, scope);
    let mut land = Layer::new(size);
    let theme: fn(&mut Unstructured, &mut Layer) =
        u.pick(&[ponds, speckled, patches, speckled, switchbacks]);
    theme(u, &mut land);

    let [mut start, mut goal] = [(); 2].map(|()| size.map(|cells| end_or_any(u, 0..=cells - 1)));
    if u.chance(1, 25) && size[0].min(size[1]) >= 2 {
        [start, goal] = round_a_corner(u, &mut land);
    } else if !u.chance(1, 5) {
        land.paint(start, start, b'.');
        land.paint(goal, goal, b'.');
    }
    let mut case = Case::new(land.rows(), start, goal);
    if is_binary || u.chance(1, 3) {
        case.rivers = lines(u, size, b"123456789");
    }
    if is_binary || u.chance(1, 3) {
        case.roads = lines(u, size, b"=");
    }
    if !scope.standard_only() {
        case.costs = costs(u);
        case.surface = u.weighted(&[(4, Surface::Squad), (1, Surface::Base)]);
    }
    case
}

/// The two ends of a dear diagonal. Of the two equal ways round it, one is by the first or the last cell.
fn round_a_corner(u: &mut Unstructured, land: &mut Layer) -> [[i64; 2]; 2] {
    let [col, row] = u.pick(&[[0, 0], land.size.map(|cells| cells - 2)]);
    let (dear, ends) = (u.pick(b"fh^m"), [[col + 1, row], [col, row + 1]]);
    land.paint([col, row], [col + 1, row + 1], b'.');
    ends.into_iter().for_each(|end| land.paint(end, end, dear));
    u.pick(&[ends, [ends[1], ends[0]]])
}

fn binary_size(u: &mut Unstructured) -> [i64; 2] {
    let (long, short) = (about_a_power(u, 8..=128), about_a_power(u, 2..=32));
    u.pick(&[[long, short], [short, long]])
}

fn size(u: &mut Unstructured, scope: &Scope) -> [i64; 2] {
    if rarely(u, scope, 10_000) {
        [SIDE, SIDE]
    } else if rarely(u, scope, 1_000) {
        [448, 288]
    } else if rarely(u, scope, 60) {
        let (long, short) = (u.pick(&[SIDE, SIDE - 1, 257, 256]), u.int(1..=4));
        u.pick(&[[long, short], [short, long]])
    } else {
        let (least, most) = u.weighted(&[(2, (1, 4)), (7, (3, 14)), (1, (8, 48))]);
        [(); 2].map(|()| sized(u, scope, least, most))
    }
}

/// One cost everywhere but for some water, so that routes tie and corners bar diagonals.
fn ponds(u: &mut Unstructured, land: &mut Layer) {
    let (ground, water) = (u.pick(b".f^"), u.pick(b"~l"));
    let wet_below = u.pick(&[0, 20, 50, 90]);
    land.fill(u, |byte| if byte < wet_below { water } else { ground });
}

/// A few of the terrains, cell by cell.
fn speckled(u: &mut Unstructured, land: &mut Layer) {
    let palette: Vec<u8> = (0..u.int(2..=8)).map(|_| u.pick(b"..ffhhmm^^l~")).collect();
    land.fill(u, |byte| palette[usize::from(byte) % palette.len()]);
}

/// Rectangles of terrain, as a real region has woods, ranges and lakes.
fn patches(u: &mut Unstructured, land: &mut Layer) {
    for _ in 0..u.int(1..=(land.size[0] + land.size[1]).min(60)) {
        let from = land.size.map(|cells| u.int(0..=cells - 1));
        let to = [0, 1].map(|axis| from[axis] + u.int(0..=land.size[axis] / 3));
        land.paint(from, to, u.pick(Terrain::LETTERS.as_bytes()));
    }
}

/// Walls with a gap at alternate ends, for the longest paths and the largest totals.
fn switchbacks(u: &mut Unstructured, land: &mut Layer) {
    let [cols, rows] = land.size;
    land.paint([0, 0], land.size, u.pick(b".^"));
    let wall = u.pick(b"~~m");
    for (turn, row) in (1..rows).step_by(u.int(2..=4)).enumerate() {
        let gap_first = turn as i64 % 2;
        land.paint([gap_first, row], [cols - 2 + gap_first, row], wall);
    }
}

/// Rivers or roads: a few straight lines, or a scatter.
fn lines(u: &mut Unstructured, size: [i64; 2], letters: &[u8]) -> Vec<String> {
    let mut layer = Layer::new(size);
    if u.chance(1, 2) {
        let letter = |byte: u8| letters[usize::from(byte) % letters.len()];
        layer.fill(u, |byte| if byte >= 160 { letter(byte) } else { b'.' });
    }
    for _ in 0..u.int(0..=3) {
        let [col, row] = size.map(|cells| u.int(0..=cells - 1));
        let (from, to) = u.pick(&[([col, 0], [col, size[1]]), ([0, row], [size[0], row])]);
        layer.paint(from, to, u.pick(letters));
    }
    layer.rows()
}

fn costs(u: &mut Unstructured) -> Costs {
    // 10 and 240 are the two caps, 25 and 600, before mountain country multiplies them.
    let aimed = |u: &mut Unstructured| match u.pick(&[25, 25, 600, 10, 240, 0]) {
        0 => end_or_any(u, 1..=limit::COST),
        cap => beside(u, cap),
    };
    match u.int(0..=7) {
        0 | 1 => Costs::default(),
        2 => [(); 7].map(|()| u.int(1..=3)).into(),
        3 => [(); 7].map(|()| end_or_any(u, 1..=limit::COST)).into(),
        4 => [aimed(u); 7].into(),
        5 => {
            // A step that costs about a power of two is where a ring of buckets is only just enough.
            let dear = (1 << u.int(23..=29)) / u.pick(&[141_421, 100_000]) + u.int(0..=1);
            let cheap = u.int(1..=dear / 48);
            [dear, dear, cheap, cheap, cheap, dear, dear].into()
        }
        _ => [(); 7].map(|()| aimed(u)).into(),
    }
}

/// A dear corridor, and at its end a diagonal that costs all but the same as two straight steps.
/// Rounded or floating-point totals take the wrong one.
fn nearly_tied(u: &mut Unstructured, scope: &Scope) -> Case {
    // For each of these, 41421 times it is within 100 of a multiple of 100000.
    let hills = u.pick(&[577, 746, 1323, 2646, 4715, 6038, 7361, 9430]);
    let forest = (41_421 * hills + 50_000) / 100_000;
    let longest = if rarely(u, scope, 10) { SIDE - 2 } else { 20 };
    let corridor = end_or_any(u, 0..=longest);
    let map = [("^", ".f"), ("~", "fh")].map(|(lead, end)| lead.repeat(corridor as usize) + end);
    let costs = Costs { forest, hills, peaks: limit::COST, ..Costs::default() };
    Case { costs, ..Case::new(map.into(), [0, 0], [corridor + 1, 1]) }
}

fn times(u: &mut Unstructured, scope: &Scope, case: &Case) -> Vec<i64> {
    let aimed = super::cells(case) <= AIMED_CELLS;
    let arrivals = if aimed { march::run(case, &mut ()).arrivals_us } else { Vec::new() };
    let count = if rarely(u, scope, 200) {
        limit::TIMES
    } else if rarely(u, scope, 30) {
        about_a_power(u, 8..=256) as usize
    } else {
        u.int(1..=5)
    };
    let mut bulk = bulk(u, 16 * count);
    let u = bulk.as_mut().unwrap_or(u);
    (0..count).map(|_| time(u, &arrivals).clamp(0, limit::TIME_US)).collect()
}

fn time(u: &mut Unstructured, arrivals: &[i64]) -> i64 {
    let Some(&end) = arrivals.last() else {
        let latest = u.pick(&[100_000_000, limit::TIME_US]);
        return end_or_any(u, 0..=latest);
    };
    let aim = match u.int(0..=7) {
        0 | 1 => u.int(0..=end),
        2 => end,
        3 => u.pick(arrivals),
        4 => end_or_any(u, 0..=limit::TIME_US),
        _ => {
            // A member is about to leave the start, or is on a point of the path.
            let progress = 2300 * u.int(0..=3) + 1000 * u.int(0..=2);
            first_time_at(beside(u, progress).max(0), arrivals).unwrap_or(end)
        }
    };
    beside(u, aim)
}

/// When the leader's progress reaches this, if it does before the goal.
fn first_time_at(progress: i64, arrivals: &[i64]) -> Option<i64> {
    let leg = arrivals.windows(2).nth(progress as usize / 1000)?;
    Some(leg[0] + (progress % 1000 * (leg[1] - leg[0]) + 999) / 1000)
}

/// Rows of letters while they are painted.
struct Layer {
    size: [i64; 2],
    letters: Vec<u8>,
}

impl Layer {
    fn new(size: [i64; 2]) -> Self {
        Self { size, letters: vec![b'.'; (size[0] * size[1]) as usize] }
    }

    /// Gives each cell the letter for a byte of its own.
    fn fill(&mut self, u: &mut Unstructured, letter: impl Fn(u8) -> u8) {
        let mut bulk = bulk(u, self.letters.len());
        let u = bulk.as_mut().unwrap_or(u);
        self.letters.fill_with(|| letter(u.int(0..=u8::MAX)));
    }

    /// Paints the part of a rectangle that is on the map.
    fn paint(&mut self, from: [i64; 2], to: [i64; 2], letter: u8) {
        let [cols, rows] = self.size;
        for row in from[1]..=to[1].min(rows - 1) {
            for col in from[0]..=to[0].min(cols - 1) {
                self.letters[(row * cols + col) as usize] = letter;
            }
        }
    }

    fn rows(&self) -> Vec<String> {
        let rows = self.letters.chunks(self.size[0] as usize);
        rows.map(|row| String::from_utf8_lossy(row).into_owned()).collect()
    }
}
