//! The tables, as Markdown.

/// A row, summed up over its rounds.
pub struct Measured {
    name: String,
    nanos: f64,
    /// The quartiles of how many times faster than its baseline it was.
    ratio: [f64; 3],
    target: Option<f64>,
}

impl Measured {
    pub fn new(name: String, times: &[f64], baseline_times: &[f64], target: Option<f64>) -> Self {
        let ratios: Vec<_> =
            baseline_times.iter().zip(times).map(|(baseline, time)| baseline / time).collect();
        Self { name, nanos: quartiles(times)[1], ratio: quartiles(&ratios), target }
    }
}

pub fn quartiles(values: &[f64]) -> [f64; 3] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| sorted[(sorted.len() - 1) * quarter / 4])
}

/// Three significant digits, or the whole number.
pub fn number(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

pub fn duration(nanos: f64) -> String {
    if nanos < 1000.0 {
        format!("{} ns", number(nanos))
    } else {
        format!("{} µs", number(nanos / 1000.0))
    }
}

pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "missed" }
}

pub fn print_table(heading: &str, rows: &[Measured], show: impl Fn(f64) -> String) {
    if rows.is_empty() {
        return;
    }
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let print = |[name, time, median, quartiles, target, verdict]: [&str; 6]| {
        println!(
            "| {name:width$} | {time:>8} | {median:9} | {quartiles:14} | {target:8} | {verdict:7} |"
        );
    };
    print([heading, "Time", "Measured", "Quartiles", "Target", "Verdict"]);
    print([width, 8, 9, 14, 8, 7].map(|width| "-".repeat(width)).each_ref().map(String::as_str));
    for &Measured { ref name, nanos, ratio: [low, median, high], target } in rows {
        print([
            name,
            &duration(nanos),
            &show(median),
            &format!("{} to {}", number(low), number(high)),
            &target.map(&show).unwrap_or_default(),
            target.map_or("", |target| verdict(median >= target)),
        ]);
    }
    println!();
}
