//! The fields of a case, as each law's table of limits lists them.
//!
//! Validation and the JSON Schemas come from that table, and so does the list of [`Fields`] that
//! generators and shrinkers edit. It has every limit that depends on no other field. So a schema
//! takes a point on the largest board, and only `validate` knows whether it is on the case's own.

use std::ops::RangeInclusive;

use schemars::Schema;
use schemars::transform::{Transform, transform_subschemas};

use crate::limits::{Invalid, counted, each, within};

/// A case, or a part of one, whose fields can be edited one at a time.
pub trait Fields {
    /// Its numbers, points and flags, and those of its parts.
    fn fields(&mut self) -> Vec<Field<'_>>;

    /// Every point that must be on the board.
    fn points(&mut self) -> Vec<&mut [i64; 2]> {
        let point = |value| if let Value::Point(point) = value { Some(point) } else { None };
        self.fields().into_iter().filter_map(|field| point(field.value)).collect()
    }
}

/// One value of a case. A vector or a list of numbers is one field for each.
pub struct Field<'a> {
    /// The type that has it, as the table names it.
    pub owner: &'static str,
    /// Its name in JSON.
    pub name: &'static str,
    /// The value.
    pub value: Value<'a>,
}

/// What a [`Field`] holds.
pub enum Value<'a> {
    /// A number, and its limit. The last is the value that a shrunk case would best have.
    Number(&'a mut i64, RangeInclusive<i64>, i64),
    /// A point on the board.
    Point(&'a mut [i64; 2]),
    /// A flag.
    Flag(&'a mut bool),
}

/// What a table says of one field.
pub(crate) struct Limit {
    /// Of each number in it.
    allowed: Option<RangeInclusive<i64>>,
    role: Role,
    /// The most entries of a list, and what they are called.
    most: Option<(usize, &'static str)>,
}

#[derive(PartialEq)]
enum Role {
    Checked,
    Number { plain: i64 },
    Point,
    Flattened,
}

/// A part with a row of its own, or a list of such parts.
pub(crate) const PART: Limit = Limit { allowed: None, role: Role::Checked, most: None };
/// A part whose fields stand beside its owner's in JSON.
pub(crate) const FLATTENED: Limit = Limit { role: Role::Flattened, ..PART };
pub(crate) const FLAG: Limit = PART;

/// A number that is not edited on its own, such as a time, or an id that others refer to.
pub(crate) fn checked(allowed: RangeInclusive<i64>) -> Limit {
    Limit { allowed: Some(allowed), ..PART }
}

pub(crate) fn number(allowed: RangeInclusive<i64>, plain: i64) -> Limit {
    Limit { role: Role::Number { plain }, ..checked(allowed) }
}

pub(crate) fn point(largest_board: RangeInclusive<i64>) -> Limit {
    Limit { role: Role::Point, ..checked(largest_board) }
}

impl Limit {
    pub fn at_most(self, most: usize, what: &'static str) -> Self {
        Self { most: Some((most, what)), ..self }
    }

    /// Puts a refusal under the name of this limit's field.
    pub fn place(&self, name: &str, invalid: Invalid) -> Invalid {
        if self.role == Role::Flattened { invalid } else { invalid.inside(name) }
    }

    /// Limits the property `name` of an object's schema, or of each variant that has it.
    pub fn limit_property(mut self, schema: &mut Schema, name: &str) {
        let variants = schema.get("oneOf").and_then(|it| it.as_array()).map_or(0, Vec::len);
        for owner in (0..variants).map(|index| format!("/oneOf/{index}")).chain([String::new()]) {
            let property = schema.pointer_mut(&format!("{owner}/properties/{name}"));
            if let Some(Ok(property)) = property.map(<&mut Schema>::try_from) {
                self.transform(property);
                if let Some((most, _)) = self.most {
                    property.insert("maxItems".into(), most.into());
                }
            }
        }
    }
}

/// Limits a number, or every number of a list or of the lists within it.
impl Transform for Limit {
    fn transform(&mut self, schema: &mut Schema) {
        if schema.get("items").is_some() {
            transform_subschemas(self, schema);
        } else if let Some(allowed) = &self.allowed {
            schema.insert("minimum".into(), (*allowed.start()).into());
            schema.insert("maximum".into(), (*allowed.end()).into());
        }
    }
}

/// Has a schema refuse one of the names of an enum.
pub(crate) fn except(name: &'static str) -> impl FnMut(&mut Schema) {
    move |schema| {
        drop(schema.insert("not".into(), schemars::json_schema!({ "const": name }).into()))
    }
}

/// Refuses a point that is off the case's own board.
pub(crate) type OnBoard<'a> = &'a dyn Fn([i64; 2]) -> Result<(), Invalid>;

/// Holds points to a board of this width and height.
pub(crate) fn on_grid([width, height]: [i64; 2]) -> impl Fn([i64; 2]) -> Result<(), Invalid> {
    move |[x, y]| within("[0]", x, 0..=width - 1).and_then(|()| within("[1]", y, 0..=height - 1))
}

/// A field's owner, and its own name.
pub(crate) type Name = [&'static str; 2];

/// A type that a field of a table may have.
pub(crate) trait Limited {
    fn check(&self, _: &Limit, _: OnBoard) -> Result<(), Invalid> {
        Ok(())
    }

    fn list<'a>(&'a mut self, _: &Limit, _: &mut Vec<Field<'a>>, _: Name) {}
}

impl Limited for String {}

impl Limited for bool {
    fn list<'a>(&'a mut self, _: &Limit, fields: &mut Vec<Field<'a>>, [owner, name]: Name) {
        fields.push(Field { owner, name, value: Value::Flag(self) });
    }
}

impl Limited for i64 {
    fn check(&self, limit: &Limit, _: OnBoard) -> Result<(), Invalid> {
        within("", *self, limit.allowed.clone().expect("a number has a range"))
    }

    fn list<'a>(&'a mut self, limit: &Limit, fields: &mut Vec<Field<'a>>, [owner, name]: Name) {
        if let Limit { allowed: Some(allowed), role: Role::Number { plain }, .. } = limit {
            fields.push(Field { owner, name, value: Value::Number(self, allowed.clone(), *plain) });
        }
    }
}

impl Limited for [i64; 2] {
    fn check(&self, limit: &Limit, on_board: OnBoard) -> Result<(), Invalid> {
        match limit.role {
            Role::Point => on_board(*self),
            _ => each("", self, |part| part.check(limit, on_board)),
        }
    }

    fn list<'a>(&'a mut self, limit: &Limit, fields: &mut Vec<Field<'a>>, [owner, name]: Name) {
        match limit.role {
            Role::Point => fields.push(Field { owner, name, value: Value::Point(self) }),
            _ => self.iter_mut().for_each(|part| part.list(limit, fields, [owner, name])),
        }
    }
}

impl<T: Limited> Limited for Option<T> {
    fn check(&self, limit: &Limit, on_board: OnBoard) -> Result<(), Invalid> {
        self.iter().try_for_each(|value| value.check(limit, on_board))
    }

    fn list<'a>(&'a mut self, limit: &Limit, fields: &mut Vec<Field<'a>>, name: Name) {
        self.iter_mut().for_each(|value| value.list(limit, fields, name));
    }
}

impl<T: Limited> Limited for Vec<T> {
    fn check(&self, limit: &Limit, on_board: OnBoard) -> Result<(), Invalid> {
        limit.most.map_or(Ok(()), |(most, what)| counted("", self.len(), what, most))?;
        each("", self, |entry| entry.check(limit, on_board))
    }

    fn list<'a>(&'a mut self, limit: &Limit, fields: &mut Vec<Field<'a>>, name: Name) {
        self.iter_mut().for_each(|entry| entry.list(limit, fields, name));
    }
}

/// A law's table. Each row is a type, with `field: limit` for each field that has one. An enum's
/// row lists the fields of all its variants, each after a pattern that binds them.
///
/// Fields are checked, drawn and shrunk in the order written.
macro_rules! table {
    (enum $type:ty { $($pattern:pat => { $($name:ident: $limit:expr),* })* }) => {
        #[allow(unreachable_patterns, reason = "a struct has one pattern")]
        impl Limited for $type {
            fn check(&self, _: &Limit, on_board: OnBoard) -> Result<(), Invalid> {
                match self {
                    $($pattern => {$(
                        let checked = $name.check(&$limit, on_board);
                        checked.map_err(|invalid| $limit.place(stringify!($name), invalid))?;
                    )*})*
                    _ => {}
                }
                Ok(())
            }

            fn list<'a>(&'a mut self, _: &Limit, fields: &mut Vec<Field<'a>>, _: Name) {
                match self {
                    $($pattern => {$(
                        $name.list(&$limit, fields, [stringify!($type), stringify!($name)]);
                    )*})*
                    _ => {}
                }
            }
        }

        impl Fields for $type {
            fn fields(&mut self) -> Vec<Field<'_>> {
                let mut fields = Vec::new();
                self.list(&PART, &mut fields, Name::default());
                fields
            }
        }

        impl $type {
            pub(crate) fn limit_schema(schema: &mut schemars::Schema) {
                $($($limit.limit_property(schema, stringify!($name));)*)*
            }
        }
    };
    ($($type:ty { $($name:ident: $limit:expr),* $(,)? })*) => {$(
        table!(enum $type { Self { $($name,)* .. } => { $($name: $limit),* } });
    )*};
}
pub(crate) use table;
