//! The bounds within which cases are generated, as a greeting or the flags of `generate` give them.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Map, Value};
use twinstep_observe::limits::Invalid;

use super::definition::AnyKind;
use crate::base::text::one_line;

/// The bounds within which cases are generated. A kind names them in [`BOUNDS`](crate::Kind::BOUNDS)
/// and [`CHOICES`](crate::Kind::CHOICES).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// How large a case is wanted, from 1 to 100. A seeded run starts small, so that the first
    /// failure is an easy one, and is at 100 from its hundredth case on.
    pub size: u8,
    bounds: Option<Arc<BTreeMap<String, Bound>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Bound {
    Most(usize),
    Set,
    /// The values that a setting may have. One that is no string stands as its JSON.
    Values(Vec<String>),
}

/// What a bound's name says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form<'a> {
    /// `max_…` is a number.
    Most,
    /// `…_only` is true or false.
    Flag,
    /// Any other is the plural of this setting, and lists its values.
    Values(&'a str),
}

impl<'a> Form<'a> {
    pub fn of(name: &'a str) -> Self {
        match name {
            _ if name.starts_with("max_") => Self::Most,
            _ if name.ends_with("_only") => Self::Flag,
            _ => Self::Values(name.strip_suffix('s').unwrap_or(name)),
        }
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self { size: 100, bounds: None }
    }
}

impl Scope {
    /// The number that a bound such as `max_items` gives, if it is given.
    pub fn most(&self, bound: &str) -> Option<usize> {
        if let Bound::Most(most) = self.get(bound)? { Some(*most) } else { None }
    }

    /// Whether a bound such as `sorted_only` is given.
    pub fn is_set(&self, bound: &str) -> bool {
        self.get(bound) == Some(&Bound::Set)
    }

    /// Whether a case may have `value` for one of its kind's [`CHOICES`](crate::Kind::CHOICES).
    pub fn allows(&self, setting: &str, value: &str) -> bool {
        !matches!(self.get(setting), Some(Bound::Values(all)) if all.iter().all(|it| it != value))
    }

    /// These bounds, with `bound` at no more than `most`.
    #[must_use]
    pub fn at_most(self, bound: &str, most: usize) -> Self {
        let least = self.most(bound).map_or(most, |ours| ours.min(most));
        self.with(bound, Bound::Most(least))
    }

    /// These bounds, with `bound` set.
    #[must_use]
    pub fn set(self, bound: &str) -> Self {
        self.with(bound, Bound::Set)
    }

    /// These bounds, with `setting` kept to those of `values` that they allow.
    #[must_use]
    pub fn only(self, setting: &str, values: impl IntoIterator<Item: Into<String>>) -> Self {
        let values = values.into_iter().map(Into::into).filter(|it| self.allows(setting, it));
        let values = Bound::Values(values.collect());
        self.with(setting, values)
    }

    /// These bounds, at the size of a seeded run's case `index`.
    #[must_use]
    pub fn at(&self, index: u64) -> Self {
        Self { size: index.saturating_add(1).min(100) as u8, bounds: self.bounds.clone() }
    }

    fn get(&self, name: &str) -> Option<&Bound> {
        self.bounds.as_ref()?.get(name)
    }

    fn with(mut self, name: &str, bound: Bound) -> Self {
        Arc::make_mut(self.bounds.get_or_insert_default()).insert(name.to_owned(), bound);
        self
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Bound)> {
        self.bounds.iter().flat_map(|bounds| bounds.iter())
    }

    /// Whether it has no bounds.
    pub(crate) fn is_whole(&self) -> bool {
        self.bounds.is_none()
    }

    /// These bounds, and those that a greeting's `fields` put on `kinds`. Other fields are ignored.
    pub(crate) fn within(
        mut self,
        fields: &Map<String, Value>,
        kinds: &[AnyKind],
    ) -> Result<Self, Invalid> {
        let declared = kinds.iter().flat_map(|kind| kind.bounds);
        let declared =
            declared.filter_map(|&(name, _)| Some((name, Form::of(name), fields.get(name)?)));
        let rules = fields.get("rules").filter(|rules| !rules.is_null());
        if rules.is_some_and(|rules| !rules.is_object()) {
            return Err(Invalid::new("rules", "expected an object of lists"));
        }
        let rules = rules.and_then(Value::as_object).into_iter().flatten();
        let rules = rules.map(|(name, values)| (name.as_str(), Form::Values(name), values));
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        for (name, form, value) in declared.chain(rules) {
            let whole = value.as_f64().filter(|it| it.fract() == 0.0 && *it >= 0.0);
            self = match (form, value, whole) {
                (_, Value::Null, _) | (Form::Flag, Value::Bool(false), _) => self,
                (Form::Flag, Value::Bool(true), _) => self.set(name),
                (Form::Most, _, Some(most)) => self.at_most(name, most as usize),
                (Form::Values(setting), Value::Array(all), _) => {
                    self.only(setting, all.iter().map(text))
                }
                (Form::Flag, ..) => return Err(Invalid::new(name, "expected true or false")),
                (Form::Most, ..) => {
                    return Err(Invalid::new(name, "expected a whole number from 0 up"));
                }
                (Form::Values(_), ..) => {
                    return Err(Invalid::new(one_line(name, 60), "expected a list"));
                }
            };
        }
        Ok(self)
    }

    /// Each bound, in a few words.
    pub(crate) fn bounds(&self) -> Vec<String> {
        let words = |(name, bound): (&String, &Bound)| match bound {
            Bound::Most(most) => format!("{name} {most}"),
            Bound::Set => name.clone(),
            Bound::Values(values) => one_line(&format!("{name} {}", values.join("/")), 100),
        };
        self.all().map(words).collect()
    }

    /// The bounds of the cases that are within both.
    pub(crate) fn and(&self, other: &Self) -> Self {
        other.all().fold(self.clone(), |ours, (name, bound)| match bound {
            Bound::Most(most) => ours.at_most(name, *most),
            Bound::Set => ours.set(name),
            Bound::Values(values) => ours.only(name, values),
        })
    }

    /// A complaint for each setting or value that it names, and that none of `kinds` has.
    pub(crate) fn unknown_choices(&self, kinds: &[AnyKind]) -> Vec<String> {
        let choices = || kinds.iter().flat_map(|kind| kind.choices);
        let complaint = |(setting, bound): (&String, &Bound)| {
            let Bound::Values(values) = bound else { return None };
            let all =
                choices().filter(|it| it.0 == setting).flat_map(|it| it.1).unique().collect_vec();
            if all.is_empty() {
                let rules = choices().map(|it| it.0).sorted().dedup().join(", ");
                return Some(format!(
                    "unknown rule `{}`, expected one of {rules}",
                    one_line(setting, 60)
                ));
            }
            let expected = format!("expected one of {}", all.iter().join(", "));
            match values.iter().find(|value| !all.contains(&&value.as_str())) {
                Some(value) => {
                    Some(format!("unknown {setting} `{}`, {expected}", one_line(value, 60)))
                }
                None => values.is_empty().then(|| format!("no {setting} is allowed, {expected}")),
            }
        };
        self.all().filter_map(complaint).collect()
    }
}
