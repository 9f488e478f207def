//! A failure in words: the first difference, and the reference's working that led to it.

use itertools::Itertools;

use super::difference::Difference;
use super::failure::{Counterpart, Failure};
use super::narrate::{Narration, leading_to, line_of};
use super::twins::SUGGESTING;
use super::working::Working;
use crate::base::contrast;
use crate::base::panic::catch;
use crate::base::secrets::mask;
use crate::kind::case::{Case, Frame};
use crate::kind::game::GameTwin;

/// All that there is to say. `provenance` goes before all that rests on the kind's own reference.
pub fn in_full(
    case: &Case,
    failure: &Failure,
    narration: Narration,
    provenance: Vec<String>,
) -> Vec<String> {
    let mut paragraphs = vec![vec![failure.to_string()], about_fault(failure)];
    if let Failure::Differs(counterpart, difference) = failure {
        paragraphs.push(entries(*counterpart, difference));
        paragraphs.push(about_twin(difference));
        paragraphs.push(provenance);
        paragraphs.push(remarks(case, difference));
        paragraphs.push(leading_to(case, difference, narration));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join(&String::new())
}

/// The gist, to follow the failure's own line, and the line of each of the `needed` features in it.
pub fn in_brief(
    case: &Case,
    failure: &Failure,
    needed: &[String],
    is_beside_program: bool,
) -> (Vec<String>, Vec<(String, String)>) {
    let Failure::Differs(counterpart, difference) = failure else {
        return (about_fault(failure), Vec::new());
    };
    let (mut lines, remarks) = (entries(*counterpart, difference), remarks(case, difference));
    lines.extend(about_twin(difference));
    if is_beside_program && !remarks.is_empty() && !case.kind().is_foreign {
        lines.push("Measured by the built-in law:".to_owned());
    }
    lines.extend(remarks.into_iter().take_while(|line| !line.is_empty()).take(8));
    let steps = Working::at(case, difference.site(), 1).steps;
    let step_of = |feature: &String| steps.iter().find(|step| step.feature() == *feature);
    let claims =
        needed.iter().filter_map(step_of).map(|step| (step.feature(), line_of(step))).collect_vec();
    if !claims.is_empty() {
        let author = if is_beside_program { "built-in law" } else { "reference" };
        lines.push(format!(
            "It fails only where the {author} passes through these, the rarest first:"
        ));
        lines.extend(claims.iter().map(|(_, line)| line.clone()));
    }
    (lines, claims)
}

/// When a game and its twin part, and where such bugs usually are.
fn about_twin(difference: &Difference) -> Vec<String> {
    let Some(twin) = difference.twin else { return Vec::new() };
    let advice = match twin {
        GameTwin::Repeat if difference.reason.as_deref() == Some(SUGGESTING) => "",
        GameTwin::Repeat => {
            "The game does not repeat. Look for a clock, a thread, the order of a hashed map, or state that outlives a game."
        }
        GameTwin::Reload => {
            "Look for state that the save leaves out or changes, or that the load works out anew."
        }
        GameTwin::Rollback => {
            "Look for state that the other ticks change and the load does not put back, or that a save changes."
        }
        GameTwin::Mirror => "Look for a rounding, a tie or an order of play that favours one seat.",
        GameTwin::Reference => "",
    };
    vec![
        format!("The {twin} twin first differs in tick {}. {advice}", difference.frame)
            .trim_end()
            .to_owned(),
    ]
}

fn about_fault(failure: &Failure) -> Vec<String> {
    const PARTIAL: &str = "If it has only some of the fields, list those as `\"fields\": […]` in its greeting, or give --fields.";
    let hint = failure.fault().filter(|fault| fault.lacks_field).map(|_| PARTIAL.to_owned());
    let heading = (!failure.stderr().is_empty()).then(|| "From its standard error:".to_owned());
    hint.into_iter()
        .chain(heading)
        .chain(failure.stderr().lines().map(|line| format!("  | {line}")))
        .collect()
}

/// Both sides' whole entry for the unit that differs.
fn entries(counterpart: Counterpart, difference: &Difference) -> Vec<String> {
    let Some((path, _)) = difference.entry().filter(|_| difference.unit.is_some()) else {
        return Vec::new();
    };
    let frames = difference.frames.each_ref().map(|frame| frame.as_ref().map(Frame::to_value));
    let entries = contrast::values(frames.each_ref().map(|frame| path.get(frame.as_ref()?)), 240);
    let names = match counterpart {
        Counterpart::Engine => ["reference", "engine"],
        Counterpart::Vector => ["vector", "engine"],
        Counterpart::Program => ["built-in", "program"],
        Counterpart::Stored => ["reference", "stored"],
        Counterpart::Recorded => ["reference", "recorded"],
        Counterpart::Twin => ["mirrored", "twin"],
        Counterpart::Rerun => ["reference", "again"],
        Counterpart::Itself => ["game", "twin"],
    };
    names.iter().zip(entries).map(|(name, entry)| format!("  {name:<9}  {entry}")).collect()
}

fn remarks(case: &Case, difference: &Difference) -> Vec<String> {
    let [ours, theirs] = &difference.frames;
    let is_typed = |frame: &&Frame| !frame.is_untyped();
    // Only what the terms do not excuse is worth a remark.
    let theirs = difference.reconciled.iter().chain(theirs).find(is_typed);
    let Some((ours, theirs)) = ours.iter().find(is_typed).zip(theirs) else { return Vec::new() };
    // The engine's values can be anything, and a finding matters more than a remark on it.
    let remarks = catch(|| (case.kind().explain)(case, difference.frame, [ours, theirs]));
    remarks.iter().flatten().map(|line| mask(line).into_owned()).collect()
}
