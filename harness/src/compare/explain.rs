//! A failure in words: the first difference, and the reference's working that led to it.

use itertools::Itertools;

use super::difference::Difference;
use super::failure::{Counterpart, Failure};
use super::narrate::{Narration, leading_to, line_of};
use super::working::Working;
use crate::base::json::inline;
use crate::base::panic::catch;
use crate::base::text::one_line;
use crate::model::case::{Case, Frame};

/// All that there is to say.
pub fn in_full(case: &Case, failure: &Failure, narration: Narration) -> Vec<String> {
    let mut paragraphs = vec![vec![failure.to_string()], stderr(failure)];
    if let Failure::Differs(counterpart, difference) = failure {
        paragraphs.push(entries(*counterpart, difference));
        paragraphs.push(remarks(case, difference));
        paragraphs.push(leading_to(case, difference, narration));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join(&String::new())
}

/// The gist, to follow the failure's own line. `suspects` are features whose steps are worth showing.
pub fn in_brief(case: &Case, failure: &Failure, suspects: &[String]) -> Vec<String> {
    let Failure::Differs(counterpart, difference) = failure else { return stderr(failure) };
    let mut lines = entries(*counterpart, difference);
    lines.extend(remarks(case, difference).into_iter().take_while(|line| !line.is_empty()).take(8));
    let steps = Working::at(case, difference.site(), 1).steps;
    let suspect = |feature: &String| steps.iter().find(|step| step.feature() == *feature);
    let suspects = suspects.iter().filter_map(suspect).map(line_of).collect_vec();
    if !suspects.is_empty() {
        lines.push(
            "It fails only where the reference passes through these, the rarest first:".into(),
        );
        lines.extend(suspects);
    }
    lines
}

fn stderr(failure: &Failure) -> Vec<String> {
    let heading = (!failure.stderr().is_empty()).then(|| "Its standard error ends:".to_owned());
    heading.into_iter().chain(failure.stderr().lines().map(|line| format!("  | {line}"))).collect()
}

/// Both sides' whole entry for the unit that differs.
fn entries(counterpart: Counterpart, difference: &Difference) -> Vec<String> {
    let Some((path, _)) = difference.entry().filter(|_| difference.unit.is_some()) else {
        return Vec::new();
    };
    let entry = |frame: &Option<Frame>| {
        let frame = frame.as_ref().map(Frame::to_value).unwrap_or_default();
        path.get(&frame).map_or("nothing".into(), |entry| one_line(&inline(entry), 240))
    };
    let names = match counterpart {
        Counterpart::Engine => ["reference", "engine"],
        Counterpart::Stored => ["reference", "stored"],
        Counterpart::Recorded => ["reference", "recorded"],
        Counterpart::Twin => ["mirrored", "twin"],
    };
    names
        .iter()
        .zip(&difference.frames)
        .map(|(name, frame)| format!("  {name:<9}  {}", entry(frame)))
        .collect()
}

fn remarks(case: &Case, difference: &Difference) -> Vec<String> {
    let [Some(ours), Some(theirs)] = &difference.frames else { return Vec::new() };
    // The engine's values can be anything, and a finding matters more than a remark on it.
    catch(|| case.law().explain(case, difference.frame, [ours, theirs])).unwrap_or_default()
}
