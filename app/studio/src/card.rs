//! A model's card, beside its prediction.

use leptos::prelude::*;
use tapsight_data::card::{Card, Score, Source};
use tapsight_protocol::{Answer, Request};

use crate::predictor::Predictor;

/// None until it has loaded. `retry` asks again.
pub fn load(predictor: Predictor, request: impl Fn() -> Request + 'static, retry: Trigger) -> RwSignal<Option<Card>> {
    let card = RwSignal::new(None);
    let ask = move || {
        retry.track();
        Some((request(), ()))
    };
    predictor.follow(ask, move |reply, ()| {
        if let Ok(Answer::Card(json)) = reply {
            card.set(serde_json::from_slice(&json).ok());
        }
    });
    card
}

fn source(Source { name, people, amount, simulated }: Source) -> impl IntoView {
    let who = if simulated { "simulated".into() } else { format!("{people} people") };
    view! { <li><strong>{name}</strong>{format!(": {amount}, {who}")}</li> }
}

fn score(Score { source, measure, people, model, baselines }: Score) -> impl IntoView {
    let baselines: Vec<String> = baselines.iter().map(|(name, value)| format!("{name} {value:.2}")).collect();
    view! {
        <tr>
            <td>{source}</td>
            <td>{measure}</td>
            <td class="number">{people}</td>
            <td class="number"><strong>{format!("{model:.2}")}</strong></td>
            <td>{baselines.join(" · ")}</td>
        </tr>
    }
}

pub fn view(card: RwSignal<Option<Card>>) -> AnyView {
    let body = |card: Card| {
        view! {
            <details class="panel model-card" data-card>
                <summary>"What this model rests on, and how far to trust it"</summary>
                <p>{card.method}</p>
                <h3>"Data"</h3>
                <ul>{card.sources.into_iter().map(source).collect_view()}</ul>
                <h3>"Scores"</h3>
                <p>{card.scoring}" Higher is better."</p>
                <div class="scrolls">
                    <table>
                        <thead><tr><th>"Data"</th><th>"Measure"</th><th class="number">"People"</th><th class="number">"Model"</th><th>"Beside"</th></tr></thead>
                        <tbody>{card.scores.into_iter().map(score).collect_view()}</tbody>
                    </table>
                </div>
                <h3>"Limits and credits"</h3>
                <ul>{card.notes.into_iter().map(|note| view! { <li>{note}</li> }).collect_view()}</ul>
            </details>
        }
    };
    (move || card.get().map(body)).into_any()
}
