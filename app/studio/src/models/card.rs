//! A model's card.

use leptos::prelude::*;
use tapsight_data::card::{Card, Score, Source};

use crate::ui::controls::{help, table};
use crate::ui::counted;

fn source(
    Source {
        name,
        people,
        amount,
        simulated,
    }: &Source,
) -> AnyView {
    let who = if *simulated {
        "simulated".into()
    } else {
        counted(*people, "person", "people")
    };
    view! {
        <li>
            <strong>{name.clone()}</strong>
            {format!(": {amount}, {who}")}
        </li>
    }
    .into_any()
}

pub fn scores(card: &Card) -> AnyView {
    let row = |Score {
                   source,
                   measure,
                   people,
                   model,
                   baselines,
               }: &Score| {
        // A stored card may call a baseline the "current model", but that model was only current
        // when the card was written.
        let baseline = |(name, value): &(String, f64)| {
            format!(
                "{}\u{a0}{value:.2}",
                name.replace("current model", "model then in use")
            )
        };
        let baselines = Vec::from_iter(baselines.iter().map(baseline));
        vec![
            source.clone(),
            measure.clone(),
            people.to_string(),
            format!("{model:.2}"),
            baselines.join(" · "),
        ]
    };
    (
        table(
            &["Data", "Measure", "#People", "#Model", "Beside"],
            card.scores.iter().map(row),
        ),
        help(format!("{} Higher is better.", card.scoring)),
    )
        .into_any()
}

pub fn view(card: &Card) -> AnyView {
    view! {
        <div class="model-card" data-card>
            <p>{card.method.clone()}</p>
            <h3>"Data"</h3>
            <ul>{card.sources.iter().map(source).collect_view()}</ul>
            <h3>"Limits and credits"</h3>
            <ul>
                {card.notes.iter().map(|note| view! { <li>{note.clone()}</li> }).collect_view()}
            </ul>
            <h3>"Scores"</h3>
            {scores(card)}
            <p class="help">
                <a href="NOTICES.txt" target="_blank">
                    "Terms of the shipped models, word vectors and icons"
                </a>
            </p>
        </div>
    }
    .into_any()
}
