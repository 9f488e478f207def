//! A summary as JUnit XML: a test for each kind that passed, and one for each finding or error.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::Summary;

pub fn render(summary: &Summary) -> String {
    let mut suite = TestSuite::new("twinstep");
    suite.set_time(Duration::from_secs_f64(summary.seconds));
    suite.add_property(("engine", summary.engine.as_str()));
    suite.add_properties(
        summary.seed.map(|seed| quick_junit::Property::new("seed", seed.to_string())),
    );
    for tally in summary.kinds.iter().filter(|tally| tally.failed == 0) {
        let status =
            if tally.compared > 0 { TestCaseStatus::success() } else { TestCaseStatus::skipped() };
        let mut test = test(&tally.kind, &tally.kind, status);
        test.set_system_out(format!(
            "{} compared, {} unsupported",
            tally.compared, tally.unsupported
        ));
        suite.add_test_case(test);
    }
    for kind in &summary.kinds_not_served {
        suite.add_test_case(test(kind, kind, TestCaseStatus::skipped()));
    }
    for (number, finding) in summary.findings.iter().enumerate() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_type(&finding.class)
            .set_message(&finding.summary)
            .set_description(finding.to_string());
        suite.add_test_case(test(
            &finding.kind,
            &format!("finding {}: {}", number + 1, finding.field),
            status,
        ));
    }
    for (number, problem) in summary.errors.iter().chain(&summary.shortfalls).enumerate() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(problem);
        suite.add_test_case(test("run", &format!("problem {}", number + 1), status));
    }
    let mut report = Report::new("twinstep");
    report.add_test_suite(suite);
    report.to_string().expect("memory takes any write")
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(name, status);
    test.set_classname(format!("twinstep.{class}"));
    test
}
