//! String pulling (3.3).

use super::arena::centre;
use super::density::Density;
use super::sight::{Footprint, clear};
use crate::math::V;

pub fn corners(
    footprints: &[Footprint],
    weights: Option<&Density>,
    start: V,
    cells: &[V],
    goal: V,
) -> Vec<V> {
    let p: Vec<V> =
        [start].into_iter().chain(cells.iter().map(|&cell| centre(cell))).chain([goal]).collect();
    let crowd = |a: usize, b: usize| weights.map_or(0, |density| density.crowd(p[a], p[b]));
    let (mut corners, mut i, m) = (Vec::new(), 0, p.len() - 1);
    while i < m {
        let (mut j, mut replaced) = (i + 1, crowd(i, i + 1));
        while j < m {
            replaced += crowd(j, j + 1);
            if !clear(footprints, p[i], p[j + 1]) || crowd(i, j + 1) > replaced {
                break;
            }
            j += 1;
        }
        corners.push(p[j]);
        i = j;
    }
    corners
}
