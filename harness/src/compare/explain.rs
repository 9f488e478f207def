//! A failure in words: the first difference, and the reference's working that led to it.

use itertools::Itertools;

use super::blame::with_whole_points;
use super::difference::Difference;
use super::failure::{Failure, Names};
use super::narrate::{Narration, leading_to, line_of};
use super::twins::SUGGESTING;
use super::working::Working;
use crate::base::contrast;
use crate::base::json::path::{Path, unequal_children};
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
    let names = failure.names(narration.logged_tick);
    let mut paragraphs = vec![vec![failure.headline(narration.logged_tick)], about_fault(failure)];
    if let Some(difference) = failure.difference() {
        let field =
            difference.unit.map(|_| format!("In the outcome it is {}:", difference.field()));
        paragraphs.push(field.into_iter().chain(entries(names, difference)).collect());
        paragraphs.push(about_twin(difference));
        paragraphs.push(provenance);
        paragraphs.push(with_caveat(remarks(case, names, difference), names, difference));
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
    Narration { is_beside_program, logged_tick, .. }: Narration,
) -> (Vec<String>, Vec<(String, String)>) {
    let Some(difference) = failure.difference() else {
        return (about_fault(failure), Vec::new());
    };
    let names = failure.names(logged_tick);
    let (mut lines, remarks) = (entries(names, difference), remarks(case, names, difference));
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
    const FRACTIONS: &str =
        "Give --tolerance for a field with fractions, which is then compared and drawn.";
    let is_fraction =
        failure.fault().is_some_and(|it| it.constant.contains("invalid type: floating point"));
    let hint = hint.or(is_fraction.then(|| FRACTIONS.to_owned()));
    let heading = (!failure.stderr().is_empty()).then(|| "From its standard error:".to_owned());
    hint.into_iter()
        .chain(heading)
        .chain(failure.stderr().lines().map(|line| format!("  | {line}")))
        .collect()
}

/// Both sides' whole entry for the unit that differs.
fn entries(names: Names, difference: &Difference) -> Vec<String> {
    let Some((path, _)) = difference.entry().filter(|_| difference.unit.is_some()) else {
        return Vec::new();
    };
    let frames = difference.frames.each_ref().map(|frame| frame.as_ref().map(Frame::to_value));
    let entries = contrast::values(frames.each_ref().map(|frame| path.get(frame.as_ref()?)), 240);
    names.iter().zip(entries).map(|(name, entry)| column(name, names) + &entry).collect()
}

/// The start of a line of one side's values, which is as wide for both.
fn column(name: &str, names: Names) -> String {
    format!("  {name:<0$}  ", names[0].len().max(names[1].len()).max("reference".len()))
}

fn remarks(case: &Case, names: Names, difference: &Difference) -> Vec<String> {
    let ([Some(ours), Some(theirs)], Some(reconciled)) =
        (&difference.frames, &difference.reconciled)
    else {
        return Vec::new();
    };
    if ours.is_untyped() {
        return Vec::new();
    }
    // Only what the terms do not excuse is worth a remark.
    let judged = reconciled.to_value();
    let shown = with_whole_points(&ours.to_value(), &theirs.to_value(), judged.clone());
    // JSON can leave out a part of a frame, so one that needs no change is not read back.
    let shown = if shown == judged { Some(reconciled.clone()) } else { ours.sibling(&shown) };
    let Some(shown) = shown.filter(|it| !it.is_untyped()) else { return Vec::new() };
    // The engine's values can be anything, and a finding matters more than a remark on it.
    let remarks = catch(|| (case.kind().explain)(case, difference.frame, [ours, &shown]));
    remarks.iter().flatten().map(|line| mask(&renamed(line, names)).into_owned()).collect()
}

/// A kind's line about the reference and the engine, with the sides' own names.
fn renamed(line: &str, names: Names) -> String {
    const USUAL: Names = ["reference", "engine"];
    let name_for = |word: &str| USUAL.iter().position(|&usual| usual == word).map(|at| names[at]);
    let columns = USUAL.iter().zip(names).find_map(|(usual, name)| {
        Some(column(name, names) + line.strip_prefix(&column(usual, USUAL))?)
    });
    let word = |part: &str| {
        let (word, rest) =
            part.split_at(part.trim_end_matches(|it: char| !it.is_alphabetic()).len());
        [name_for(word).unwrap_or(word), rest].concat()
    };
    columns
        .unwrap_or_else(|| line.split_inclusive(|it: char| !it.is_alphabetic()).map(word).collect())
}

/// Where the terms excuse a field beside the one that differs, the kind saw our value on both sides.
/// Its gist then says so, and its drawings, which would show that value as theirs, are left out.
fn with_caveat(
    mut remarks: Vec<String>,
    [we, they]: Names,
    difference: &Difference,
) -> Vec<String> {
    let entry = difference.entry().filter(|_| difference.unit.is_some());
    let entry = entry.map(|(path, _)| path).unwrap_or_default();
    let part = |frame: Option<&Frame>| entry.get(&frame?.to_value()).cloned();
    let [ours, theirs] = difference.frames.each_ref().map(|frame| part(frame.as_ref()));
    let (Some(ours), Some(theirs), Some(judged)) =
        (ours, theirs, part(difference.reconciled.as_ref()))
    else {
        return remarks;
    };
    let (unequal, blamed) = (unequal_children(&ours, &theirs), unequal_children(&ours, &judged));
    let excused = unequal.into_iter().filter(|step| !blamed.contains(step));
    let excused = excused.take(8).map(|step| Path(vec![step])).join(", ");
    if !excused.is_empty() && !remarks.is_empty() {
        remarks.truncate(remarks.iter().take_while(|line| !line.is_empty()).count());
        let why = format!("Not compared, or within the tolerance: {}.", mask(&excused));
        remarks.push(format!("{why} There the {we}'s values stand for the {they}'s."));
    }
    remarks
}
