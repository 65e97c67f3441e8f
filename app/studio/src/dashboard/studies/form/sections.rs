//! The sections of a study's form, and the fields that every kind of study has.

use tapsight_study::session::document::{Settings, Value};

use super::parts::{Control, Field, Part, field};
use super::questions;
use crate::dashboard::kinds;

#[derive(Clone, Copy)]
pub struct Section {
    /// The name by which tests find the section.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether it is unfolded at first.
    pub is_open: bool,
    pub parts: fn(&Settings) -> Vec<Part>,
}

pub fn all() -> [Section; 9] {
    let section = |name, title, is_open, parts| Section {
        name,
        title,
        is_open,
        parts,
    };
    [
        section("study", "The study", true, basics),
        section("task", "Conditions and task", true, kinds::form),
        section("design", "Who does what", true, design),
        section("consent", "Consent and instructions", false, consent),
        section("questions", "Questions at the start", false, |settings| {
            questions::parts(settings, "questions")
        }),
        section(
            "condition_questions",
            "Questions after each condition",
            false,
            |settings| questions::parts(settings, "condition_questions"),
        ),
        section(
            "final_questions",
            "Questions at the end",
            false,
            |settings| questions::parts(settings, "final_questions"),
        ),
        section("recruiter", "Recruiting", false, recruiting),
        section("texts", "Wording of buttons and messages", false, wording),
    ]
}

fn into_parts(fields: impl IntoIterator<Item = Field>) -> Vec<Part> {
    fields.into_iter().map(Part::from).collect()
}

fn basics(_: &Settings) -> Vec<Part> {
    let languages = vec![
        ("en", "English"),
        ("de", "German"),
        ("fr", "French"),
        ("es", "Spanish"),
    ];
    into_parts([
        field("name", "Name, for the link", Control::Text),
        field("language", "Language", Control::Select(languages))
            .help("The translations are machine-written, so have them read."),
        field("title", "Title that participants see", Control::Text),
    ])
}

fn design(settings: &Settings) -> Vec<Part> {
    let mut fields = Vec::new();
    if kinds::has_conditions(settings) {
        let designs = vec![
            ("between", "One condition (between)"),
            ("within", "All conditions (within)"),
        ];
        fields.push(field(
            "design",
            "Each person does",
            Control::Select(designs),
        ));
    }
    if settings.is("design", "within") {
        let orders = vec![
            ("latin", "Balanced Latin square"),
            ("random", "Random for each person"),
            ("fixed", "As listed"),
        ];
        fields.push(field(
            "order",
            "Order of the conditions",
            Control::Select(orders),
        ));
        fields.push(
            field("target", "People wanted", Control::Number)
                .optional()
                .help("Empty for no limit."),
        );
    } else {
        fields.push(
            field("target", "People wanted in each condition", Control::Number)
                .optional()
                .help("Empty for no limit."),
        );
    }
    into_parts(fields)
}

fn consent(settings: &Settings) -> Vec<Part> {
    let formats = vec![
        ("markdown", "With headings, lists and links"),
        ("plain", "As plain text"),
    ];
    let mut parts = into_parts([
        field("consent", "Consent", Control::LongText)
            .help("Put in the text that your ethics board approved."),
        field("instructions", "Instructions", Control::LongText),
        field("text_format", "Show these texts", Control::Select(formats)),
    ]);
    if settings.is("text_format", "markdown") {
        parts.push(Part::Note("Begin a line with “# ” for a heading or “- ” for a list. Write **bold** and [a link](https://example.org)."));
    }
    parts
}

fn recruiting(_: &Settings) -> Vec<Part> {
    let services = vec![
        ("link", "A link that I hand out"),
        ("prolific", "Prolific"),
        ("connect", "CloudResearch Connect"),
        ("sona", "SONA"),
    ];
    let optional =
        |key: &str, label| field(format!("recruiter.{key}"), label, Control::Text).optional();
    into_parts([
        field(
            "recruiter.service",
            "People come through",
            Control::Select(services),
        ),
        field(
            "slot_minutes",
            "Minutes until a silent person's place is freed",
            Control::Number,
        ),
        optional("completion_code", "Completion code").help("Empty gives each person their own."),
        optional("completion_url", "Address to return to"),
        optional("no_consent_code", "Code for those who decline"),
        optional("wrong_device_code", "Code for a device that does not fit"),
    ])
}

fn wording(settings: &Settings) -> Vec<Part> {
    let reworded = settings
        .get("texts")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(|texts| texts.keys());
    let mut parts =
        into_parts(reworded.map(|key| field(format!("texts.{key}"), key, Control::LongText)));
    parts.push(Part::AddPhrase);
    parts.push(Part::Note(
        "Empty a phrase to go back to the language's own. A name in braces is filled in.",
    ));
    parts
}
