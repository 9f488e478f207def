//! Following the reference tick by tick, to tell which changes and events fall together.

use std::collections::BTreeMap;
use std::mem::take;

use itertools::{Itertools, iproduct};

use super::{Change, Circumstance, Table};
use crate::laws::inputs::Grid;
use crate::{Boundary, Draw, MAX_RULES, Observer, Rule, Unstructured, Value};

/// A change, as it happened to one unit.
#[derive(Clone, Copy)]
pub struct Moment {
    row: usize,
    pub tick: i64,
    pub unit: i64,
    pub pos: [i64; 2],
    pub target: Option<i64>,
}

impl Moment {
    /// One of them. A rare sort of change is as likely as a common one.
    pub fn pick(u: &mut Unstructured, all: &[Self]) -> Option<Self> {
        let rows = all.iter().map(|it| it.row).sorted().dedup().collect_vec();
        let row = *rows.get(u.int(0..=rows.len().checked_sub(1)?))?;
        Some(*u.pick(&all.iter().filter(|it| it.row == row).collect_vec()))
    }

    /// Its tick, the one before or the one after.
    pub fn about(self, u: &mut Unstructured) -> i64 {
        (self.tick + u.pick(&[0, 0, -1, 1])).max(0)
    }
}

#[derive(Clone, Copy, Default)]
struct Fired([u64; MAX_RULES / 64]);

impl Fired {
    fn has(&self, rule: &Rule) -> bool {
        self.0[rule.index / 64] >> (rule.index % 64) & 1 == 1
    }

    fn has_any(&self, rules: &[&Rule]) -> bool {
        rules.iter().any(|rule| self.has(rule))
    }

    fn insert(&mut self, rule: &Rule) {
        self.0[rule.index / 64] |= 1 << (rule.index % 64);
    }
}

/// What one tick did to one body.
#[derive(Default)]
struct Tick {
    fired: Fired,
    target: Option<i64>,
    /// `None` unless it is a unit that is still there.
    pos: Option<[i64; 2]>,
    rows: Vec<usize>,
    columns: Vec<usize>,
}

#[derive(Default)]
struct Life {
    id: i64,
    now: Tick,
    before: Tick,
    /// By a rule's index, the tick in which a mode, or something that lasts, began.
    since: BTreeMap<usize, i64>,
}

pub struct Watch {
    table: &'static Table,
    grid: Grid,
    tick: i64,
    /// Sorted by id.
    lives: Vec<Life>,
    anywhere: Fired,
}

/// Passes everything on, and notes whom each rule fired for.
struct Listener<'a> {
    watch: &'a mut Watch,
    observer: &'a mut dyn Observer,
    unit: Option<i64>,
    /// The unit's place among the lives, once it is known.
    place: Option<usize>,
}

impl Observer for Listener<'_> {
    fn turn(&mut self, unit: Option<u64>) {
        (self.unit, self.place) = (unit.map(|id| id as i64), None);
        self.observer.turn(unit);
    }

    fn fired(&mut self, rule: &'static Rule, values: &[(&'static str, Value)]) {
        self.observer.fired(rule, values);
        let named = || if let [("id", Value::Number(id)), ..] = *values { Some(id) } else { None };
        let watch = &mut *self.watch;
        watch.anywhere.insert(rule);
        let place = match self.unit {
            Some(unit) => Some(*self.place.get_or_insert_with(|| watch.place_of(unit))),
            None => named().map(|id| watch.place_of(id)),
        };
        let Some(now) = place.map(|place| &mut watch.lives[place].now) else { return };
        now.fired.insert(rule);
        if watch.table.target.is_some_and(|it| it.index == rule.index) {
            now.target = named();
        }
    }

    fn compared(&mut self, boundary: &'static Boundary, left: i64, right: i64) {
        self.observer.compared(boundary, left, right);
    }
}

impl Watch {
    pub fn new(table: &'static Table, grid: Grid) -> Self {
        Self { table, grid, tick: 0, lives: Vec::new(), anywhere: Fired::default() }
    }

    /// The frames that `next_frame` gives. The observer also hears of the table's cells.
    pub fn frames<'a, U: 'a>(
        mut self,
        mut next_frame: impl FnMut(&mut dyn Observer) -> Option<Vec<U>> + 'a,
        place: fn(&U) -> (i64, [i64; 2]),
        observer: &'a mut dyn Observer,
    ) -> impl Iterator<Item = Vec<U>> + 'a {
        std::iter::from_fn(move || match observer.is_listening() {
            true => self.follow(&mut next_frame, place, observer),
            false => next_frame(observer),
        })
    }

    /// Every change, to the last frame.
    pub fn moments<U>(
        mut self,
        mut next_frame: impl FnMut(&mut dyn Observer) -> Option<Vec<U>>,
        place: fn(&U) -> (i64, [i64; 2]),
    ) -> Vec<Moment> {
        let mut moments = Vec::new();
        while self.follow(&mut next_frame, place, &mut ()).is_some() {
            for Life { id, before: Tick { rows, pos, target, .. }, .. } in &self.lives {
                let moment = |(&row, &pos)| Moment {
                    row,
                    tick: self.tick - 1,
                    unit: *id,
                    pos,
                    target: *target,
                };
                moments.extend(iproduct!(rows, pos).map(moment));
            }
        }
        moments
    }

    fn follow<U>(
        &mut self,
        next_frame: &mut dyn FnMut(&mut dyn Observer) -> Option<Vec<U>>,
        place: fn(&U) -> (i64, [i64; 2]),
        observer: &mut dyn Observer,
    ) -> Option<Vec<U>> {
        let frame = next_frame(&mut Listener { watch: self, observer, unit: None, place: None })?;
        for (id, pos) in frame.iter().map(place) {
            let place = self.place_of(id);
            self.lives[place].now.pos = Some(pos);
        }
        for place in 0..self.lives.len() {
            let life = &self.lives[place];
            let rows = self.table.rows.iter().positions(|it| life.undergoes(it)).collect();
            let columns =
                self.table.columns.iter().positions(|it| self.befalls(life, it)).collect();
            (self.lives[place].now.rows, self.lives[place].now.columns) = (rows, columns);
            self.report(&self.lives[place], observer);
        }
        self.lives.retain(|life| life.now.pos.is_some());
        self.lives.iter_mut().for_each(|life| life.end_tick(self.table, self.tick));
        (self.tick, self.anywhere) = (self.tick + 1, Fired::default());
        Some(frame)
    }

    fn find(&self, id: i64) -> Result<usize, usize> {
        self.lives.binary_search_by_key(&id, |life| life.id)
    }

    fn place_of(&mut self, id: i64) -> usize {
        self.find(id).unwrap_or_else(|place| {
            self.lives.insert(place, Life { id, ..Life::default() });
            place
        })
    }

    fn befalls(&self, life: &Life, column: &Circumstance) -> bool {
        let targets = [life.now.target, life.before.target].into_iter().flatten();
        match *column {
            Circumstance::Own(rules) => life.now.fired.has_any(rules),
            Circumstance::Anywhere(rules) => self.anywhere.has_any(rules),
            Circumstance::OfTarget(rules) if self.anywhere.has_any(rules) => targets
                .flat_map(|id| self.find(id))
                .any(|place| self.lives[place].now.fired.has_any(rules)),
            _ => false,
        }
    }

    fn report(&self, life @ Life { id, now, before, .. }: &Life, observer: &mut dyn Observer) {
        let Self { table, grid, tick, .. } = *self;
        let mut compare = |row: usize, column: usize, left: i64, right: i64| {
            observer.turn(Some(*id as u64));
            observer.compared(&table.cells[row * table.columns.len() + column], left, right);
        };
        for (changed, befell, [event, change]) in [
            (now, now, [tick, tick]),
            (now, before, [tick - 1, tick]),
            (before, now, [tick, tick - 1]),
        ] {
            iproduct!(&changed.rows, &befell.columns)
                .for_each(|(&row, &column)| compare(row, column, event, change));
        }
        let is_in = |corner: [i64; 2]| {
            now.pos.is_some_and(|pos| {
                (0..2).all(|axis| pos[axis] / grid.cell == corner[axis] / grid.cell)
            })
        };
        for (&row, (column, circumstance)) in iproduct!(&now.rows, table.columns.iter().enumerate())
        {
            let margin = match *circumstance {
                Circumstance::FirstCell => is_in([0, 0]).then_some(0),
                Circumstance::LastCell => is_in(grid.last).then_some(0),
                Circumstance::Lasts(begun_by, _) => life.lead(begun_by, &table.rows[row], tick),
                _ => None,
            };
            margin.into_iter().for_each(|margin| compare(row, column, tick + margin, tick));
        }
    }
}

impl Change {
    fn mode(&self) -> Option<&'static Rule> {
        match *self {
            Self::Begins(_) => None,
            Self::Leaves(mode) | Self::Closes(_, mode) => Some(mode),
        }
    }
}

impl Life {
    fn undergoes(&self, change: &Change) -> bool {
        let (now, before) = (&self.now.fired, &self.before.fired);
        match *change {
            Change::Begins(rules) => now.has_any(rules) && !before.has_any(rules),
            Change::Leaves(mode) => before.has(mode) && !now.has(mode) && self.now.pos.is_some(),
            Change::Closes(rule, _) => now.has(rule),
        }
    }

    /// Whether what a rule began, if it lasts, began before the mode that now ends, with it or after it.
    fn lead(&self, begun_by: &Rule, change: &Change, tick: i64) -> Option<i64> {
        let mode =
            change.mode().filter(|it| self.before.fired.has(it) || self.now.fired.has(it))?;
        let mode_began = if self.before.fired.has(mode) { self.since[&mode.index] } else { tick };
        Some((self.since.get(&begun_by.index)? - mode_began).signum())
    }

    fn end_tick(&mut self, table: &Table, tick: i64) {
        let (now, before) = (&self.now.fired, &self.before.fired);
        for mode in
            table.rows.iter().filter_map(Change::mode).filter(|it| now.has(it) && !before.has(it))
        {
            self.since.insert(mode.index, tick);
        }
        for column in table.columns {
            match *column {
                Circumstance::Lasts(begun_by, ended_by) if now.has(ended_by) => {
                    _ = self.since.remove(&begun_by.index)
                }
                Circumstance::Lasts(begun_by, _) if now.has(begun_by) => {
                    _ = self.since.insert(begun_by.index, tick)
                }
                _ => {}
            }
        }
        self.before = take(&mut self.now);
    }
}
