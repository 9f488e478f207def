//! A summary as JUnit XML. Each kind is one test, with one name however it does, so that CI can
//! follow it from run to run. What belongs to no kind is the test `run`. An audit is the one test `audit`.

use std::time::Duration;

use itertools::Itertools;
use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::table::table;
use crate::base::text::printable;
use crate::evidence::finding::Finding;
use crate::evidence::summary::Summary;
use crate::evidence::tally::KindTally;

pub fn render(summary: &Summary) -> String {
    let mut suite = TestSuite::new("twinstep");
    suite.set_time(Duration::try_from_secs_f64(summary.seconds).unwrap_or_default());
    let facts = summary.facts().into_iter().chain([("verdict", summary.verdict())]);
    suite.add_properties(facts.map(|(name, text)| Property::new(name, printable(&text))));
    if summary.audited.is_some() {
        suite.add_test_case(test_of_audit(summary));
        return xml(suite);
    }
    let kinds = summary.outcomes.iter().map(|outcome| &outcome.kind);
    let kinds = kinds.chain(summary.findings.iter().map(|finding| &finding.kind));
    suite.add_test_cases(kinds.unique().map(|kind| test_of_kind(summary, kind)));
    let is_of_a_kind = |it: &&String| summary.outcomes.iter().any(|of| of.problems.contains(it));
    let others =
        summary.errors.iter().chain(summary.shortfalls.iter().filter(|it| !is_of_a_kind(it)));
    suite.add_test_cases(error(&others.collect_vec()).map(|status| test("run", status, 0.0)));
    xml(suite)
}

fn xml(suite: TestSuite) -> String {
    let mut report = Report::new("twinstep");
    report.add_test_suite(suite);
    // Jenkins's schema has only the second name. The suite's tag comes before any text of a user's.
    report.to_string().expect("memory takes any write").replacen(" disabled=", " skipped=", 1)
}

fn test_of_kind(summary: &Summary, kind: &str) -> TestCase {
    let outcome = summary.outcomes.iter().find(|outcome| outcome.kind == kind);
    let tally = summary.kinds.iter().find(|it| it.kind == kind).cloned().unwrap_or_default();
    let KindTally { compared, unsupported, failed, excused, .. } = tally;
    let problems = outcome.iter().flat_map(|outcome| &outcome.problems).collect_vec();
    let mut findings = summary.findings.iter().filter(|it| it.kind == kind).collect_vec();
    if findings.is_empty() && failed > excused {
        // Its failures were counted toward a bug that another kind showed first.
        findings.extend(&summary.findings);
    }
    let passed = if compared > 0 { TestCaseStatus::success() } else { TestCaseStatus::skipped() };
    let status = failure(&findings).or_else(|| error(&problems)).unwrap_or(passed);
    let mut test = test(kind, status, outcome.map_or(0.0, |it| it.seconds));
    let counts = format!("{compared} compared, {unsupported} unsupported, {failed} failed");
    test.set_system_out(printable(&[&counts].into_iter().chain(problems).join("\n")));
    test
}

fn test_of_audit(summary: &Summary) -> TestCase {
    let problems = summary.errors.iter().chain(&summary.shortfalls).collect_vec();
    let failure = failure(&summary.shown_findings()).filter(|_| !summary.findings.is_empty());
    let status = failure.or_else(|| error(&problems)).unwrap_or_else(TestCaseStatus::success);
    let said =
        [vec![table(summary.table(), 1)], summary.remarks(), summary.excuses(), summary.readings()];
    let mut test = test("audit", status, summary.seconds);
    test.set_system_out(printable(&said.iter().flatten().chain(problems).join("\n")));
    test
}

fn failure(findings: &[&Finding]) -> Option<TestCaseStatus> {
    let first = findings.first()?;
    let all = findings.iter().map(|finding| finding.in_full()).join("\n\n");
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type(first.class.to_string())
        .set_message(printable(&first.summary))
        .set_description(printable(&all));
    Some(status)
}

fn error(problems: &[&String]) -> Option<TestCaseStatus> {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status
        .set_message(printable(problems.first()?))
        .set_description(printable(&problems.iter().join("\n")));
    Some(status)
}

fn test(name: &str, status: TestCaseStatus, seconds: f64) -> TestCase {
    let mut test = TestCase::new(printable(name), status);
    test.set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    test.set_classname(printable(&format!("twinstep.{name}")));
    test
}
