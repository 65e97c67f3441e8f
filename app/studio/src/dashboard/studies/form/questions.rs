//! The fields of a list of questions.

use tapsight_study::session::document::{Settings, Value};

use super::parts::{Control, Field, Part, field, unused_name};

const LISTS: [&str; 3] = ["questions", "condition_questions", "final_questions"];

/// The title and the fields of the question at `path`.
fn question(path: &str, entry: &Value) -> (&'static str, Vec<Field>) {
    let at = |key: &str, label, control| field(format!("{path}.{key}"), label, control);
    let id = at("id", "Name in the export", Control::Text);
    match entry.get("preset").and_then(Value::as_str) {
        Some("nasa-tlx") => {
            return (
                "Raw NASA-TLX",
                vec![id.optional().help("“tlx” unless you give another.")],
            );
        }
        Some(_) => {
            return (
                "Single ease question",
                vec![id.optional().help("“ease” unless you give another.")],
            );
        }
        None => {}
    }
    let (title, own) = if entry.get("scale").is_some() {
        let scale = vec![
            at("scale", "Lowest point", Control::Number).half(0),
            at("scale", "Highest point", Control::Number).half(1),
            at("ends", "The lowest means", Control::Text).half(0),
            at("ends", "The highest means", Control::Text).half(1),
        ];
        ("Scale", scale)
    } else if entry.get("number").is_some() {
        (
            "Number",
            vec![
                at("number", "At least", Control::Number).half(0),
                at("number", "At most", Control::Number).half(1),
            ],
        )
    } else if entry.get("choices").is_some() {
        let choices = at("choices", "Choices", Control::Lines)
            .help("One on each line. Without any, the answer is typed.");
        (
            "Choice",
            vec![
                choices,
                at("multiple", "Several may be chosen", Control::Switch),
            ],
        )
    } else {
        ("Typed answer", Vec::new())
    };
    let has_several = entry.get("multiple").and_then(Value::as_bool) == Some(true);
    let expect = at(
        "expect",
        "Right answer, for an attention check",
        if has_several {
            Control::Lines
        } else {
            Control::Text
        },
    );

    let mut fields = vec![at("text", "Question", Control::LongText)];
    fields.extend(own);
    fields.extend([
        at("required", "Must be answered", Control::Switch),
        id,
        expect.optional(),
    ]);
    (title, fields)
}

pub fn parts(settings: &Settings, list: &'static str) -> Vec<Part> {
    let mut parts = Vec::new();
    for (index, entry) in settings.list(list).iter().enumerate() {
        let (title, fields) = question(&format!("{list}.{index}"), entry);
        parts.push(Part::Entry {
            list,
            index,
            title: format!("{}. {title}", index + 1),
        });
        parts.extend(fields.into_iter().map(Part::from));
    }

    let all = Vec::from_iter(LISTS.iter().flat_map(|list| settings.list(list)));
    let id = unused_name("q", "id", &all);
    let own = |keys: &str| format!("id = '{id}'\ntext = 'Your question'\n{keys}");
    // A second copy of a preset needs a name of its own.
    let preset = |name: &str| {
        let is_used = all
            .iter()
            .any(|entry| entry.get("preset").and_then(Value::as_str) == Some(name));
        format!(
            "preset = '{name}'\n{}",
            if is_used {
                format!("id = '{id}'")
            } else {
                String::new()
            }
        )
    };
    let offers = vec![
        ("Choice", own("choices = ['Yes', 'No']")),
        (
            "Scale",
            own("scale = [1, 7]\nends = ['Not at all', 'Very much']"),
        ),
        ("Number", own("number = [0, 100]")),
        ("Text", own("")),
        ("NASA-TLX", preset("nasa-tlx")),
        ("Ease", preset("ease")),
    ];
    parts.push(Part::Add { list, offers });
    parts
}
