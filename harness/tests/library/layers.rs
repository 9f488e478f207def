//! The source keeps to its layers, and knows no law.

use std::path::Path;

use walkdir::WalkDir;

const LAYERS: [&str; 13] = [
    "base", "edit", "kind", "store", "evidence", "subjects", "compare", "pages", "triage", "runs",
    "report", "api", "cli",
];

/// The lines of a layer that are no tests, each with its file.
fn lines_of(layer: &str) -> Vec<(String, String)> {
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
    let files = files.into_iter().filter_entry(|it| it.file_name() != "tests").map(Result::unwrap);
    let mut lines = Vec::new();
    for file in files.filter(|file| file.file_type().is_file()) {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let code = text.split("mod tests {").next().unwrap().lines();
        lines.extend(code.map(|line| (file.path().display().to_string(), line.to_owned())));
    }
    assert!(!lines.is_empty(), "{layer} is empty");
    lines
}

#[test]
fn each_layer_uses_only_those_below_it() {
    for (height, layer) in LAYERS.into_iter().enumerate() {
        for (file, line) in
            lines_of(layer).into_iter().filter(|(_, line)| !line.trim().starts_with("//"))
        {
            for path in line.split("crate::").skip(1) {
                let used = path.split([':', ';']).next().unwrap();
                assert!(LAYERS[..=height].contains(&used), "{file}: {line}");
            }
        }
    }
}

#[test]
fn no_layer_has_a_word_of_the_built_in_laws() {
    for (file, line) in LAYERS.into_iter().flat_map(lines_of) {
        let lower = line.to_lowercase();
        let mut words = lower.split(|letter: char| !letter.is_alphabetic());
        let of_laws = "battle lanes march skirmish mover movers";
        // A picture has a board with bodies on it, whatever the law.
        let of_laws =
            of_laws.to_owned() + if file.ends_with(".rs") { " bodies board boards" } else { "" };
        assert!(!words.any(|word| of_laws.split(' ').any(|it| it == word)), "{file}: {line}");
    }
}
