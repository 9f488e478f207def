//! The march law.

mod case;
mod file;
mod search;
mod surface;

use crate::json::Out;

#[derive(Default)]
pub struct Marcher {
    surfaces: surface::Memo,
    search: search::Search,
}

impl Marcher {
    pub fn answer(&mut self, case: case::Case, out: &mut Out) {
        let surface = self.surfaces.get(&case);
        let (cost, path) = self.search.run(surface, case.start, case.goal).unzip();
        let path = path.unwrap_or_default();
        let arrivals = file::arrivals(surface, &path);
        out.raw("{\"cost\":");
        match cost {
            Some(cost) => out.int(cost),
            None => out.raw("null"),
        };
        out.raw(",\"path\":").points(path.iter().copied());
        out.raw(",\"arrivals_us\":").list(&arrivals, |out, &time| _ = out.int(time));
        let (path, arrivals) =
            if path.is_empty() { (vec![case.start], vec![0]) } else { (path, arrivals) };
        out.raw(",\"positions\":").list(
            file::progress(&arrivals, &case.times_us),
            |out, leader| {
                out.points(
                    (0..case.members.unwrap_or(1))
                        .map(|member| file::position(&path, leader, member)),
                );
            },
        );
        out.raw("}");
    }
}
