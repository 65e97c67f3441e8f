//! Questions before or after the task.

use leptos::prelude::*;
use tapsight_study::session::event::Event;
use tapsight_study::session::settings::Question;

use super::moving_on::move_on;
use super::parts::{button, card};
use super::ways_out::footer;
use crate::session::Session;

pub fn questions(session: Session, questions: Vec<Question>) -> AnyView {
    let answers = RwSignal::new(vec![String::new(); questions.len()]);
    let tried = RwSignal::new(false);
    let unanswered = move |index: usize| answers.read()[index].trim().is_empty();
    let field = |(index, question): (usize, &Question)| {
        let answer = move |value: String| answers.write()[index] = value;
        let required = question.required;
        let choice = |choice: &String| {
            let value = choice.clone();
            view! {
                <label class="choice">
                    <input type="radio" name=index on:change=move |_| answer(value.clone()) />
                    <span dir="auto">{choice.clone()}</span>
                </label>
            }
        };
        let typed = question.choices.is_empty().then(|| {
            view! {
                <textarea
                    rows="2"
                    maxlength="10000"
                    dir="auto"
                    aria-label=question.text.clone()
                    on:input=move |event| answer(event_target_value(&event))
                ></textarea>
            }
        });
        view! {
            <fieldset>
                <legend dir="auto">
                    {question.text.clone()}
                    <span class="optional">{if required { "" } else { " (optional)" }}</span>
                </legend>
                <div class="choices">
                    {question.choices.iter().map(choice).collect_view()} {typed}
                </div>
                <p class="fault" role="alert">
                    {move || {
                        (required && tried.get() && unanswered(index))
                            .then_some("Please answer this question.")
                    }}
                </p>
            </fieldset>
        }
    };
    let fields = questions.iter().enumerate().map(field).collect_view();
    let title = if questions.len() == 1 {
        "One question"
    } else {
        "A few questions"
    };
    let submit = move |event: web_sys::MouseEvent| {
        tried.set(true);
        if questions
            .iter()
            .enumerate()
            .any(|(index, question)| question.required && untrack(|| unanswered(index)))
        {
            return;
        }
        for (question, value) in questions
            .iter()
            .zip(answers.get_untracked())
            .filter(|(_, value)| !value.trim().is_empty())
        {
            session.record(
                Event::Answer {
                    question: question.id.clone(),
                    value,
                }
                .at(event.time_stamp()),
            );
        }
        move_on(session, &event);
    };
    let body = view! {
        {fields}
        <div class="actions">{button("button primary", "continue", "Continue", submit)}</div>
        {footer(session)}
    };
    card("questions", ().into_any(), title, body.into_any())
}
