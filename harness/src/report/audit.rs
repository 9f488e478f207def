//! An audit as text, as Markdown and as JUnit XML.

use std::time::Duration;

use itertools::Itertools;
use quick_junit::{NonSuccessKind, Property, TestCaseStatus, TestSuite};

use super::junit::{error, test, xml};
use super::markdown::{fenced, literal, page};
use super::table::table;
use super::text::{finding, last_line};
use crate::base::text::{counted, percent, printable};
use crate::runs::audit::{Audit, AuditFinding};

fn heading(audit: &Audit) -> String {
    format!("{} in {} against the law", counted(audit.ticks, "tick"), counted(audit.logs, "log"))
}

fn rows(audit: &Audit) -> Vec<Vec<String>> {
    let row = |(name, exact, judged): (&str, u64, u64)| {
        let share = if judged == 0 { "-".to_owned() } else { percent(exact, judged) };
        vec![
            name.to_owned(),
            judged.to_string(),
            exact.to_string(),
            (judged - exact).to_string(),
            share,
        ]
    };
    let situations = audit.situations.iter().map(|it| (it.name.as_str(), it.exact, it.judged));
    let head = ["situation", "judged", "exact", "missed", "share"].map(str::to_owned).into();
    [head]
        .into_iter()
        .chain(situations.chain([("all", audit.exact, audit.judged)]).map(row))
        .collect()
}

fn remarks(audit: &Audit) -> Vec<String> {
    let unjudged: u64 = audit.not_judged.values().sum();
    let reasons =
        audit.not_judged.iter().map(|(reason, count)| format!("{reason} {count}")).join(", ");
    let mut lines = vec![
        format!("not judged: {unjudged} of {} unit-ticks ({reasons})", unjudged + audit.judged),
        format!(
            "{} was compared with the reference on {}",
            audit.engine,
            counted(audit.compared, "tick")
        ),
    ];
    lines
        .extend((audit.passed_over > 0).then(|| {
            format!("passed over: {} with no header", counted(audit.passed_over, "file"))
        }));
    let known =
        |it: &AuditFinding| format!("known: {}, as in {}", it.title(), it.known_as.iter().join(""));
    lines.extend(audit.known.iter().map(known));
    lines.extend(audit.mended.iter().map(|place| format!("known, and not seen: {place}")));
    lines
}

fn readings(audit: &Audit) -> String {
    audit.readings.iter().join("\n")
}

pub fn text(audit: &Audit) -> String {
    let mut paragraphs = Vec::new();
    if audit.logs > 0 {
        paragraphs =
            vec![heading(audit), table(rows(audit), 1), printable(&remarks(audit).join("\n"))];
    }
    paragraphs
        .extend((1..).zip(&audit.findings).map(|(number, it)| finding(number, &it.title(), it)));
    let verdict = last_line(audit.status(), &printable(&audit.verdict()), audit.seconds);
    paragraphs.extend([readings(audit), printable(&audit.shortfalls.join("\n")), verdict]);
    paragraphs.iter().filter(|paragraph| !paragraph.is_empty()).join("\n\n")
}

pub fn markdown(audit: &Audit) -> String {
    let mut rows = rows(audit);
    // A log can name a situation, and a bar would end the cell even within a code span.
    rows[1..].iter_mut().for_each(|row| row[0] = literal(&row[0]).replace('|', "\\|"));
    rows.insert(1, ["---", "--:", "--:", "--:", "--:"].map(str::to_owned).into());
    let rows = rows.iter().map(|row| format!("| {} |", row.join(" | "))).join("\n");
    let said = [
        &remarks(audit),
        &vec![readings(audit)],
        &audit.errors,
        &audit.shortfalls,
        &audit.warnings,
    ];
    let said = said.into_iter().flatten().filter(|line| !line.is_empty()).join("\n");
    let mut blocks =
        vec![format!("## Twinstep {}", audit.verdict()), heading(audit), rows, fenced(&said)];
    for (number, finding) in (1..).zip(&audit.findings) {
        blocks.push(format!("### Finding {number}: {}", literal(&finding.title())));
        blocks.push(fenced(&finding.to_string()));
    }
    page(blocks)
}

/// One test, named `audit` however it does.
pub fn junit(audit: &Audit) -> String {
    let problems = audit.errors.iter().chain(&audit.shortfalls).collect_vec();
    let failure = (!audit.summary.findings.is_empty()).then(|| {
        let all = audit.findings.iter().map(|it| format!("{}\n{it}", it.title())).join("\n\n");
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(printable(&audit.verdict())).set_description(printable(&all));
        status
    });
    let status = failure.or_else(|| error(&problems)).unwrap_or_else(TestCaseStatus::success);
    let mut test = test("audit", status, audit.seconds);
    let said = [
        table(rows(audit), 1),
        remarks(audit).join("\n"),
        readings(audit),
        problems.iter().join("\n"),
    ];
    test.set_system_out(printable(said.join("\n").trim_end()));
    let mut suite = TestSuite::new("twinstep");
    suite.set_time(Duration::try_from_secs_f64(audit.seconds).unwrap_or_default());
    suite.add_property(Property::new("verdict", printable(&audit.verdict())));
    suite.add_test_case(test);
    xml(suite)
}
