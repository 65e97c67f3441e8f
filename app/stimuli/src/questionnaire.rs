//! One screen of questions.

use leptos::prelude::*;
use tapsight_data::labels;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::asking::{PlannedQuestion, write_number};
use web_sys::MouseEvent;

use crate::cards::{actions, alert, all, button, nothing, styled};
use crate::phrases::{phrase, phrase_with};
use crate::{changing, dom};

/// A scale of more points than this takes several rows on a phone.
const POINTS_IN_A_ROW: usize = 11;

/// For each question, what has been typed, or the choices that are ticked.
pub type Entries = Vec<Vec<String>>;

/// The ID of each answered question, with the answer to store.
pub type Answers = Vec<(String, String)>;

/// The answer to store, which is empty for a skipped question, or else what to tell the person.
fn answer(question: &PlannedQuestion, entered: &[String]) -> Result<String, String> {
    let text = if question.multiple {
        labels::join(
            question
                .choices
                .iter()
                .filter(|choice| entered.contains(choice)),
        )
    } else {
        entered.first().cloned().unwrap_or_default()
    };
    match (text.trim().is_empty(), question.required) {
        (true, true) => Err(phrase(Phrase::PleaseAnswer)),
        (true, false) => Ok(String::new()),
        (false, _) => question.accept(&text).ok_or_else(|| {
            let [lowest, highest] = question.number.unwrap_or_default().map(write_number);
            phrase_with(
                Phrase::PleaseEnterNumber,
                &[("lowest", &lowest), ("highest", &highest)],
            )
        }),
    }
}

fn choices(question: &PlannedQuestion, index: usize, entries: RwSignal<Entries>) -> AnyView {
    let multiple = question.multiple;
    let choice = |choice: &String| {
        let is_ticked = entries.read_untracked()[index].contains(choice);
        let value = choice.clone();
        let tick = move |_| {
            let ticked = &mut entries.write()[index];
            let was_ticked = multiple && ticked.contains(&value);
            ticked.retain(|other| multiple && *other != value);
            if !was_ticked {
                ticked.push(value.clone());
            }
        };
        view! {
            <label class="choice">
                <input
                    type=if multiple { "checkbox" } else { "radio" }
                    name=index
                    value=choice.clone()
                    checked=is_ticked
                    on:change=tick
                />
                <span dir="auto">{choice.clone()}</span>
            </label>
        }
        .into_any()
    };
    let style = format!("--points: {}", question.choices.len());
    view! {
        <div class="choices" style=style>
            {Vec::from_iter(question.choices.iter().map(choice))}
        </div>
    }
    .into_any()
}

/// Says what a scale's first and last points stand for.
fn scale_ends(points: &[String], [low, high]: &[String; 2]) -> AnyView {
    let end = |point: Option<&String>, label: &String| {
        let text = point
            .filter(|_| !label.is_empty())
            .map(|point| format!("{point} = {label}"));
        view! { <span>{text.unwrap_or_default()}</span> }.into_any()
    };
    view! { <div class="scale-ends">{all([end(points.first(), low), end(points.last(), high)])}</div> }.into_any()
}

fn text_field(question: &PlannedQuestion, index: usize, entries: RwSignal<Entries>) -> AnyView {
    let typed = entries.read_untracked()[index]
        .first()
        .cloned()
        .unwrap_or_default();
    let label = question.text.clone();
    let store =
        move |event: web_sys::Event| entries.write()[index] = vec![event_target_value(&event)];
    let Some([lowest, _]) = question.number else {
        return view! {
            <textarea rows="2" maxlength="10000" dir="auto" aria-label=label on:input=store>
                {typed}
            </textarea>
        }
        .into_any();
    };
    // A field of the type `number` silently drops a decimal comma in some browsers. And a phone's
    // keypad for decimals has no minus.
    let keyboard = if lowest < 0.0 { "text" } else { "decimal" };
    view! {
        <input
            type="text"
            inputmode=keyboard
            dir="auto"
            aria-label=label
            value=typed
            on:input=store
        />
    }
    .into_any()
}

fn field(
    question: PlannedQuestion,
    index: usize,
    entries: RwSignal<Entries>,
    was_submitted: RwSignal<bool>,
) -> AnyView {
    let (class, lead) = match &question.ends {
        Some(ends) => {
            let class = if question.choices.len() > POINTS_IN_A_ROW {
                "scale long"
            } else {
                "scale"
            };
            (class, scale_ends(&question.choices, ends))
        }
        None if question.multiple => ("", styled("optional", phrase(Phrase::ChooseSeveral))),
        None => ("", nothing()),
    };
    let control = if question.choices.is_empty() {
        text_field(&question, index, entries)
    } else {
        choices(&question, index, entries)
    };
    let optional = if question.required {
        String::new()
    } else {
        format!(" {}", phrase(Phrase::Optional))
    };
    let id = question.id.clone();
    let text = question.text.clone();
    let fault = changing(move || match answer(&question, &entries.read()[index]) {
        Err(message) if was_submitted.get() => alert("fault", message),
        _ => nothing(),
    });
    view! {
        <fieldset class=class data-question=id>
            <legend dir="auto">{text} <span class="optional">{optional}</span></legend>
            {all([lead, control, fault])}
        </fieldset>
    }
    .into_any()
}

pub fn title(questions: &[PlannedQuestion]) -> String {
    phrase(if questions.len() == 1 {
        Phrase::OneQuestionTitle
    } else {
        Phrase::QuestionsTitle
    })
}

/// Shows the questions and their Continue button. `entries` has one entry for each question.
/// `submit` is called only if every answer is allowed.
pub fn questionnaire(
    questions: &[PlannedQuestion],
    entries: RwSignal<Entries>,
    submit: impl Fn(Answers, MouseEvent) + 'static,
) -> AnyView {
    let was_submitted = RwSignal::new(false);
    let questions = questions.to_vec();
    let fields = questions
        .iter()
        .enumerate()
        .map(|(index, question)| field(question.clone(), index, entries, was_submitted));
    let fields = Vec::from_iter(fields).into_any();
    let check = move |event: MouseEvent| {
        was_submitted.set(true);
        let mut answers = Vec::new();
        for (index, question) in questions.iter().enumerate() {
            match answer(question, &entries.read_untracked()[index]) {
                Ok(text) if text.is_empty() => {}
                Ok(text) => answers.push((question.id.clone(), text)),
                Err(_) => return go_to_question(&event, index),
            }
        }
        submit(answers, event);
    };
    all([
        fields,
        actions(button(
            "button primary",
            "continue",
            phrase(Phrase::Continue),
            check,
        )),
    ])
}

/// Brings a question into view, since it may lie far above the button that was pressed.
fn go_to_question(press: &MouseEvent, index: usize) {
    let card = dom::closest(press, ".card");
    if let Some(field) =
        card.and_then(|card| dom::select_all(&card, "fieldset").get(index).cloned())
    {
        dom::focus(dom::select(&field, "input, textarea"));
        field.scroll_into_view();
    }
}
