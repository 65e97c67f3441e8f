//! The summary of each question.

use maud::{Markup, html};
use tapsight_study::findings::Findings;
use tapsight_study::findings::questions::{Answers, QuestionSummary, RatingDifference};
use tapsight_study::words::people;

use super::audience::Audience;

fn mean(answers: &Answers) -> Markup {
    html! {
        @if let Some(value) = answers.mean.value {
            "Mean " strong { (format!("{value:.1}")) }
            @if let Some([low, high]) = answers.mean.interval {
                (format!(" (95% interval {low:.1} to {high:.1})"))
            }
            ", from "
        }
        (people(answers.people))
    }
}

/// A column for each point of a scale.
fn histogram(question: &QuestionSummary, answers: &Answers) -> Markup {
    let most = answers.counts.iter().copied().max().unwrap_or(0).max(1);
    let described = Vec::from_iter(
        question
            .choices
            .iter()
            .zip(&answers.counts)
            .map(|(point, count)| format!("{point}: {count}")),
    );
    html! {
        div.histogram role="img" aria-label=(described.join(", ")) title=(described.join(", ")) {
            @for count in &answers.counts {
                span style={ "height: " (100 * count / most) "%" } {}
            }
        }
    }
}

fn choices(question: &QuestionSummary, answers: &Answers) -> Markup {
    html! {
        table.counts {
            @for (choice, count) in question.choices.iter().zip(&answers.counts) {
                tr {
                    th scope="row" { bdi { (choice) } }
                    td.number { (count) }
                    td { span.share style={ "width: " (100 * count / answers.people) "%" } {} }
                }
            }
        }
    }
}

fn summary(question: &QuestionSummary, answers: &Answers, audience: Audience) -> Markup {
    html! {
        div.answers {
            p {
                @if let Some(condition) = &answers.condition { strong { bdi { (condition) } } ": " }
                (mean(answers))
                @if let Some(passed) = answers.passed { ", of whom " (passed) " passed this attention check" }
            }
            @if question.ends.is_some() {
                (histogram(question, answers))
            } @else if !question.choices.is_empty() {
                (choices(question, answers))
            } @else if !question.numeric && audience == Audience::Researcher {
                @for quote in &answers.quotes { blockquote dir="auto" { (quote) } }
                @if answers.quotes.len() < answers.people { p.help { "These are the latest. The export has them all." } }
            } @else if !question.numeric {
                p.help { "Typed answers could name a person, so they are only in the export." }
            }
        }
    }
}

fn difference(RatingDifference { a, b, difference }: &RatingDifference) -> Markup {
    let figures = match difference.value.zip(difference.interval) {
        Some((value, [low, high])) => {
            format!("{value:.1} (95% interval {low:.1} to {high:.1})").replace('-', "−")
        }
        None => "too few to say".into(),
    };
    html! { p.help data-rating-difference { bdi { (b) } " less " bdi { (a) } ": " (figures) } }
}

/// What a scale runs from and to.
fn range(question: &QuestionSummary) -> Option<String> {
    let [low, high] = question.ends.as_ref()?;
    let end = |point: &String, label: &String| {
        if label.is_empty() {
            point.clone()
        } else {
            format!("{point} ({label})")
        }
    };
    Some(format!(
        ", from {} to {}",
        end(question.choices.first()?, low),
        end(question.choices.last()?, high)
    ))
}

pub(super) fn questions(findings: &Findings, audience: Audience) -> Markup {
    html! {
        @if !findings.questions.is_empty() {
            section.panel.long data-findings="questions" {
                h2 { "Questions" }
                div.questions {
                    @for question in &findings.questions {
                        div data-question=(question.id) {
                            h3 dir="auto" { (question.text) }
                            p.help { (question.id) (range(question).unwrap_or_default()) }
                            @for answers in &question.answers { (summary(question, answers, audience)) }
                            @for pair in &question.differences { (difference(pair)) }
                            @if question.answers.is_empty() { p.help { "Nobody has answered." } }
                        }
                    }
                }
            }
        }
    }
}
