//! What a study's form is made of. Each field stands for one setting in the study's file.

use tapsight_study::session::document::{Table, Value};

/// An option's value in the file, and its label.
pub type Choice = (&'static str, &'static str);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Control {
    Text,
    LongText,
    Number,
    /// Numbers with commas between them.
    Numbers,
    /// One text on each line.
    Lines,
    Switch,
    /// One of these. The empty value leaves the setting out.
    Select(Vec<Choice>),
    /// Any of these.
    Checks(Vec<Choice>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub path: String,
    /// Set if the field is only the first or the second of the two values at `path`.
    pub half: Option<usize>,
    pub label: String,
    pub help: &'static str,
    pub control: Control,
    /// Whether emptying the field takes the setting out of the file.
    pub is_optional: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Part {
    Field(Field),
    /// The heading of one entry in a list, with the buttons that move and remove it.
    Entry {
        list: &'static str,
        index: usize,
        title: String,
    },
    /// Buttons that add an entry to a list. Each has a label, and the entry as TOML.
    Add {
        list: &'static str,
        offers: Vec<(&'static str, String)>,
    },
    /// A list of the phrases that can be reworded.
    AddPhrase,
    Note(&'static str),
    /// A control that the study's kind draws, for the setting at this path.
    Own(String),
}

/// The field for the kind of pointer that a study admits.
pub fn devices() -> Field {
    let inputs = vec![
        ("any", "Any device"),
        ("touch", "Only touch screens"),
        ("mouse", "Only computers"),
    ];
    field("input", "Devices", Control::Select(inputs))
}

pub fn field(path: impl Into<String>, label: &str, control: Control) -> Field {
    Field {
        path: path.into(),
        half: None,
        label: label.into(),
        help: "",
        control,
        is_optional: false,
    }
}

/// Reads a number. Anything else stays a text, which gets the file refused until it is corrected.
fn number(typed: &str) -> Value {
    let whole = typed.parse().map(Value::Integer).ok();
    whole
        .or_else(|| typed.parse().map(Value::Float).ok())
        .unwrap_or_else(|| typed.into())
}

impl Field {
    pub fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }

    pub fn half(self, half: usize) -> Self {
        Self {
            half: Some(half),
            ..self
        }
    }

    /// The text that shows a value in this field.
    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Float(number) => number.to_string(),
            Value::Array(values) => match self.half {
                Some(half) => values
                    .get(half)
                    .map(|value| self.show(value))
                    .unwrap_or_default(),
                None => {
                    let separator = if self.control == Control::Lines {
                        "\n"
                    } else {
                        ", "
                    };
                    Vec::from_iter(values.iter().map(|value| self.show(value))).join(separator)
                }
            },
            other => other.to_string(),
        }
    }

    /// The setting's new value after `typed` has been entered, given its value `before`.
    pub fn read(&self, typed: &str, before: Option<&Value>) -> Option<Value> {
        if self.is_optional && typed.trim().is_empty() {
            return None;
        }
        let filled = |part: &&str| !part.is_empty();
        let value = match self.control {
            Control::Number => number(typed.trim()),
            Control::Numbers => Value::Array(
                typed
                    .split([',', ';', ' '])
                    .filter(filled)
                    .map(number)
                    .collect(),
            ),
            Control::Lines => Value::Array(
                typed
                    .lines()
                    .map(str::trim)
                    .filter(filled)
                    .map(Value::from)
                    .collect(),
            ),
            _ => typed.into(),
        };
        let Some(half) = self.half else {
            return Some(value);
        };
        let mut pair = before
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default();
        pair.resize(2, "".into());
        pair[half] = value;
        Some(Value::Array(pair))
    }
}

impl From<Field> for Part {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}

/// The first name such as `menu3` that none of the `taken` entries has under `key`.
pub fn unused_name(stem: &str, key: &str, taken: &[&Value]) -> String {
    let is_free = |name: &String| {
        taken
            .iter()
            .all(|entry| entry.get(key).and_then(Value::as_str) != Some(name))
    };
    (1..)
        .map(|number| format!("{stem}{number}"))
        .find(is_free)
        .unwrap_or_default()
}

/// Reads the TOML of an offer in [`Part::Add`].
pub fn offered_entry(toml: &str) -> Table {
    toml.parse().expect("the form's own offers are valid")
}
