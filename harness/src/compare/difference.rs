//! The place where two outcomes part, with both sides' values there.

use std::collections::BTreeSet;

use serde_json::Value;

use super::blame::Blame;
use crate::base::digest::Digest;
use crate::base::json::path::{Path, Step, same};
use crate::base::panic::catch;
use crate::base::secrets::mask;
use crate::edit::moves::Site;
use crate::kind::agreement::Disagreement;
use crate::kind::case::{Case, Frame};
use crate::kind::game::GameTwin;

#[derive(Clone, Debug)]
pub struct Difference {
    /// The number of the frame.
    pub frame: usize,
    /// The field's path within the frame.
    pub path: Path,
    /// Whether the kind named that field.
    is_named: bool,
    is_framed: bool,
    /// The names on the path that the case has as strings. They are keys of a map, and no fields.
    keys: Vec<Step>,
    /// The unit that the field belongs to, where the kind can tell.
    pub unit: Option<u64>,
    /// The field on the side that is trusted, and on the other; `None` where it is absent.
    pub values: [Option<Value>; 2],
    /// What the kind says of it.
    pub reason: Option<String>,
    /// The two frames, in the same order.
    pub frames: [Option<Frame>; 2],
    /// The second frame as it was judged: with the first one's values wherever the terms excuse it.
    pub reconciled: Option<Frame>,
    /// The digest of every frame of the outcome that is wrong, where the rest was read.
    pub wrong_frames: Option<Digest>,
    /// The twin that differs, if the case is a game.
    pub twin: Option<GameTwin>,
}

impl Difference {
    /// Describes two frames of `case` that disagree. Nothing has been `judged` if one is missing.
    pub fn between(
        case: &Case,
        frame: usize,
        frames: [Option<Frame>; 2],
        judged: Option<(Frame, Disagreement)>,
    ) -> Self {
        let (reconciled, disagreement) = judged.unzip();
        let Disagreement { field, reason } = disagreement.unwrap_or_else(Disagreement::somewhere);
        let (path, values) = match (&frames, &reconciled) {
            ([Some(ours), Some(theirs)], Some(reconciled)) => {
                let blame = Blame::new(case, ours, reconciled);
                let path = field.as_deref().map_or_else(|| blame.first(), Path::parse);
                let wholes = [blame.ours, theirs.to_value()];
                let values = match wholes.each_ref().map(|whole| path.get(whole).cloned()) {
                    // The kind has blamed something that it works out, and that is no field.
                    [None, None] => wholes.map(Some),
                    [Some(a), Some(b)] if field.is_none() && same(&a, &b) => {
                        [ours, theirs].map(|side| Some(format!("{:?}", side.data()).into()))
                    }
                    values => values,
                };
                (path, values)
            }
            _ => {
                (Path::default(), frames.each_ref().map(|side| side.as_ref().map(Frame::to_value)))
            }
        };
        let (is_named, is_framed) = (field.is_some(), case.kind().framed);
        let keys = if case.kind().has_rules() { Vec::new() } else { keys_from(case, &path) };
        let mut this = Self {
            keys,
            frame,
            path,
            is_named,
            is_framed,
            unit: None,
            values,
            reason,
            frames,
            reconciled,
            wrong_frames: None,
            twin: None,
        };
        let entry = this.frames[0].as_ref().zip(this.entry());
        // A kind may blame an entry that only the engine's frame has.
        this.unit = entry.and_then(|(frame, (_, at))| unit_at(case, frame, at));
        this
    }

    /// The path of the entry of the frame's list that the field belongs to, and its place there.
    pub fn entry(&self) -> Option<(Path, usize)> {
        self.path.0.iter().enumerate().find_map(|(depth, step)| match *step {
            Step::Index(at) => Some((Path(self.path.0[..=depth].to_vec()), at)),
            Step::Field(_) => None,
        })
    }

    fn in_outcome(&self) -> Path {
        let frame = [Step::Field("frames".to_owned()), Step::Index(self.frame)];
        let frame = frame.into_iter().filter(|_| self.is_framed);
        let path = Path(frame.chain(self.path.0.iter().cloned()).collect());
        if path.0.is_empty() { Path::parse("outcome") } else { path }
    }

    /// The field's path in the outcome, such as `units[1].offset`.
    pub fn field(&self) -> String {
        mask(&self.in_outcome().to_string()).into_owned()
    }

    /// The field by its tick and unit, such as `tick 9, unit 4, offset`, if it has a unit.
    pub fn place(&self) -> String {
        let Some((unit, (entry, _))) = self.unit.zip(self.entry()) else { return self.field() };
        let tick = if self.is_framed { format!("tick {}, ", self.frame) } else { String::new() };
        let field = Path(self.path.0[entry.0.len()..].to_vec());
        let comma = if field.0.is_empty() { "" } else { ", " };
        mask(&format!("{tick}unit {unit}{comma}{field}")).into_owned()
    }

    /// The field without its indices and keys, which stays the same while a case shrinks.
    pub fn shape(&self) -> String {
        let mut path = self.in_outcome();
        path.0.retain(|step| !self.keys.contains(step));
        mask(&path.shape()).into_owned()
    }

    /// The name of every field that is to blame in the same object.
    pub fn siblings(&self, case: &Case) -> BTreeSet<String> {
        let mut steps = self.path.0.iter().enumerate().rev();
        let Some((depth, Step::Field(name))) =
            steps.find(|(_, step)| matches!(step, Step::Field(_)))
        else {
            return BTreeSet::new();
        };
        let others = self.blame(case).filter(|_| !self.is_named);
        let others = others.map(|blame| blame.fields_of(&Path(self.path.0[..depth].to_vec())));
        others.into_iter().flatten().chain([name.clone()]).map(|it| mask(&it).into()).collect()
    }

    /// The places in the frame that are unequal, and are not to blame.
    pub fn tolerated(&self, case: &Case) -> Vec<Path> {
        self.blame(case).map(|blame| blame.tolerated()).unwrap_or_default()
    }

    fn blame<'a>(&'a self, case: &'a Case) -> Option<Blame<'a>> {
        Some(Blame::new(case, self.frames[0].as_ref()?, self.reconciled.as_ref()?))
    }

    pub fn site(&self) -> Site {
        Site { frame: Some(self.frame), unit: self.unit }
    }
}

/// The unit that an entry of any frame's list is about, where the kind can tell.
pub fn unit_at(case: &Case, frame: &Frame, at: usize) -> Option<u64> {
    let frame = Some(frame).filter(|it| !it.is_untyped())?;
    catch(|| (case.kind().unit_at)(case, frame, at)).ok()?
}

fn keys_from(case: &Case, path: &Path) -> Vec<Step> {
    let text = std::cell::LazyCell::new(|| case.data().to_json());
    let is_string = |name: &str| {
        text.split(&Value::from(name).to_string()).skip(1).any(|rest| !rest.starts_with(':'))
    };
    path.0
        .iter()
        .filter(|step| matches!(step, Step::Field(name) if is_string(name)))
        .cloned()
        .collect()
}
