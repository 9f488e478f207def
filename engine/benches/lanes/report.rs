//! The tables, as Markdown, and the chart, as SVG.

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

/// A bar for each row that has a target: its speed as a multiple of that target.
pub fn chart(rows: &[Measured]) -> String {
    const LEFT: f64 = 290.0;
    const WIDTH: f64 = 360.0;
    let bars: Vec<_> =
        rows.iter().filter_map(|row| Some((row, row.ratio[1] / row.target?))).collect();
    let scale = WIDTH / bars.iter().fold(1.0, |longest, &(_, multiple)| multiple.max(longest));
    let (target_x, bottom) = (LEFT + scale, 40 + 28 * bars.len());
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 {}" font-family="sans-serif" font-size="13">"#,
            bottom + 28
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        r#"<text x="12" y="22" font-weight="bold">Speed as a multiple of the target (longer is faster)</text>"#.into(),
    ];
    for (y, (row, multiple)) in (40..).step_by(28).zip(bars) {
        let (length, text_y) = (multiple * scale, y + 14);
        let colour = if multiple >= 1.0 { "#4c8cc9" } else { "#d9822b" };
        let label_x = target_x.max(LEFT + length) + 8.0;
        lines.extend([
            format!(
                r#"<text x="{}" y="{text_y}" text-anchor="end">{}</text>"#,
                LEFT - 8.0,
                row.name
            ),
            format!(
                r#"<rect x="{LEFT}" y="{y}" width="{length:.0}" height="20" fill="{colour}"/>"#
            ),
            format!(
                r#"<text x="{label_x:.0}" y="{text_y}">{multiple:.2} × ({})</text>"#,
                duration(row.nanos)
            ),
        ]);
    }
    lines.extend([
        format!(r#"<path d="M{target_x:.0} 34V{bottom}" stroke="black" stroke-dasharray="4 3"/>"#),
        format!(
            r#"<text x="{target_x:.0}" y="{}" text-anchor="middle">target</text>"#,
            bottom + 16
        ),
        "</svg>\n".into(),
    ]);
    lines.join("\n")
}
