//! Runs a march's case on the engine. It converts types, and holds no rule of the law.

use std::error::Error;

use twinstep_engine::march::{Cell, CostMap, Costs, Region, Router, Surface, Terrain};
use twinstep_reference::march::{self as law, Case, Outcome};

/// What the engine keeps from one case to the next.
#[derive(Debug, Default)]
pub struct Scratch {
    router: Router,
}

/// The engine's outcome of a case.
///
/// # Panics
/// If the engine refuses the case, which it must not do to a valid one.
pub fn march(scratch: &mut Scratch, case: &Case) -> Outcome {
    try_march(scratch, case).unwrap_or_else(|error| panic!("the engine refused a march: {error}"))
}

fn try_march(scratch: &mut Scratch, case: &Case) -> Result<Outcome, Box<dyn Error>> {
    let march = scratch.router.march(&cost_map(case)?, cell(case.start)?, cell(case.goal)?)?;
    let members = usize::try_from(case.members)?;
    let mut positions = Vec::with_capacity(case.times_us.len());
    for &time_us in &case.times_us {
        let file = march.file_at(time_us.try_into()?).take(members);
        positions.push(file.map(|position| position.map(i64::from)).collect());
    }
    Ok(Outcome {
        cost: march.cost().map(u64::cast_signed),
        path: march.path().iter().map(|cell| [cell.col.into(), cell.row.into()]).collect(),
        arrivals_us: march.arrivals_us().iter().map(|time_us| time_us.cast_signed()).collect(),
        positions,
    })
}

fn cost_map(case: &Case) -> Result<CostMap, Box<dyn Error>> {
    let costs = Costs::default()
        .with(Terrain::Plain, case.costs.plain.try_into()?)?
        .with(Terrain::Forest, case.costs.forest.try_into()?)?
        .with(Terrain::Hills, case.costs.hills.try_into()?)?
        .with(Terrain::Mountain, case.costs.mountain.try_into()?)?
        .with(Terrain::Peaks, case.costs.peaks.try_into()?)?
        .with(Terrain::Lake, case.costs.lake.try_into()?)?
        .with(Terrain::Ocean, case.costs.ocean.try_into()?)?;
    let surface = match case.surface {
        law::Surface::Squad => Surface::Squad,
        law::Surface::Base => Surface::Base,
    };
    Ok(CostMap::new(&Region::parse(&case.map, &case.rivers, &case.roads)?, &costs, surface))
}

fn cell([col, row]: [i64; 2]) -> Result<Cell, Box<dyn Error>> {
    Ok(Cell::new(col.try_into()?, row.try_into()?))
}
