//! The file that a new study starts from.

use tapsight_study::kinds::Kind;
use tapsight_study::session::definition::Definition;

pub struct Template {
    pub kind: Kind,
    /// The label of the button that offers it.
    pub label: &'static str,
    /// The button's `data-action`.
    pub action: &'static str,
    /// The keys that most studies of the kind change, at their defaults, as lines of TOML.
    pub usual_keys: String,
}

/// Commented-out keys that end every template, to show what else can be set.
const OPTIONAL_KEYS: &str = r#"# consent = """The text that your ethics board approved"""
# target = 30    # finishers in each condition

# [recruiter]
# service = "prolific"
# completion_code = ""    # the code that the service gives your study
"#;

impl Template {
    pub fn file(&self) -> String {
        let study = Definition {
            name: format!("my-{}", self.kind),
            ..Definition::preset(self.kind)
        };
        format!("{}\n{}\n{OPTIONAL_KEYS}", study.write(), self.usual_keys)
    }
}
