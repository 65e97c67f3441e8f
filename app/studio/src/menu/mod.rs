//! `/studio/menu`: type a menu, and see how long its items take.

mod items;
mod table;

use leptos::prelude::*;
use tapsight_data::labels;
use tapsight_data::menu::{Input, Menu, Organisation, Sway};
use tapsight_protocol::{Answer, Request};

use crate::card;
use crate::chart::{Line, chart};
use crate::controls::{capitalised, caution, segmented, status};
use crate::predictor::{Prediction, Predictor};

const BLOCKS: usize = 12;
const EXAMPLE: &str = "New note\nOpen recent\nSave\nShare\nMove to folder\nPrint\nSettings\nSign out";
/// The memory analysis is far more work than the times, so it waits for a pause in typing.
const MEMORY_DELAY_MS: u32 = 300;

#[derive(Clone, Copy)]
pub struct Design {
    text: RwSignal<String>,
    organisation: RwSignal<Organisation>,
    input: RwSignal<Input>,
}

impl Design {
    pub fn new() -> Self {
        Self {
            text: RwSignal::new(EXAMPLE.into()),
            organisation: RwSignal::new(Organisation::Unordered),
            input: RwSignal::new(Input::Touch),
        }
    }
}

/// A menu with its times in ms, by item and then by block.
#[derive(Clone, PartialEq)]
struct Predicted {
    menu: Menu,
    input: Input,
    times_ms: Vec<Vec<f32>>,
}

fn memory(design: Design, labels: Memo<Result<Vec<String>, String>>, predictor: Predictor) -> Signal<Vec<Line>> {
    let (settled, sways) = (RwSignal::new(None), RwSignal::new(Vec::<Sway>::new()));
    let delay = StoredValue::new_local(None);
    Effect::new(move || {
        let labels = labels.get().ok();
        delay.set_value(Some(gloo::timers::callback::Timeout::new(MEMORY_DELAY_MS, move || settled.set(labels))));
    });
    let ask = move || Some((Request::Memory { labels: settled.get()?, input: design.input.get() }, ()));
    predictor
        .follow(ask, move |reply, ()| sways.set(if let Ok(Answer::Memory(new)) = reply { new } else { Vec::new() }));
    let line = |of_one: &[Sway]| Line {
        name: capitalised(of_one[0].organisation.name()),
        values: of_one.iter().map(|sway| sway.sway_ms).collect(),
        band: None,
    };
    Signal::derive(move || sways.read().chunk_by(|a, b| a.organisation == b.organisation).map(line).collect())
}

pub fn page(design: Design, predictor: Predictor) -> AnyView {
    let (retry, prediction, predicted) =
        (Trigger::new(), RwSignal::new(Prediction::Loading), RwSignal::new(None::<Predicted>));
    let labels =
        Memo::new(move |_| labels::read(&design.text.read()).map_err(|error| capitalised(&format!("{error}."))));
    let card = card::load(predictor, || Request::MenuCard, retry);
    let ask = move || {
        retry.track();
        let (menu, input) =
            (Menu { labels: labels.get().ok()?, organisation: design.organisation.get() }, design.input.get());
        Some((Request::Menu { menu: menu.clone(), input, blocks: BLOCKS }, (menu, input)))
    };
    predictor.follow(ask, move |reply, (menu, input)| {
        prediction.set(Prediction::of(&reply));
        predicted.set(if let Ok(Answer::Times(times_ms)) = reply {
            Some(Predicted { menu, input, times_ms })
        } else {
            None
        });
    });

    let band = Signal::derive(move || Some(card.read().as_ref()?.spread?.mean));
    let curve = Signal::derive(move || {
        let mean = |times_ms: &[Vec<f32>], block: usize| {
            times_ms.iter().map(|item| item[block]).sum::<f32>() / times_ms.len() as f32
        };
        let values = predicted.read().as_ref().map(|it| (0..BLOCKS).map(|block| mean(&it.times_ms, block)).collect());
        Vec::from_iter(values.map(|values| Line {
            name: "Mean of all items, with its 90% interval".into(),
            values,
            band: band.get(),
        }))
    });
    let outside = move || {
        let kind = predicted.read().as_ref().map(|it| it.menu.kind(it.input));
        card.read().as_ref()?.caution(kind).map(caution)
    };
    let unsorted = move || {
        let sorted = labels.read().as_ref().is_ok_and(|all| all.is_sorted_by_key(|label| labels::fold(label)));
        let sort = move |_| {
            let mut all = labels.get_untracked().unwrap_or_default();
            all.sort_by_cached_key(|label| labels::fold(label));
            design.text.set(all.join("\n"));
        };
        (design.organisation.get() == Organisation::Alphabetical && !sorted && labels.read().is_ok()).then(|| {
            view! { <p class="help">"These times assume alphabetical order. " <button class="as-link" on:click=sort>"Sort the labels"</button></p> }
        })
    };
    view! {
        <main class="workspace" data-prediction=move || if labels.read().is_err() { "failed" } else { prediction.read().name() }>
            <aside class="side">
                <label class="control">
                    "Labels, one on each line"
                    <textarea rows="14" dir="auto" spellcheck="false" data-labels bind:value=design.text></textarea>
                </label>
                <p class="fault" role="alert">{move || labels.get().err()}</p>
                {segmented("Organisation", design.organisation, Organisation::ALL.map(|it| (it, it.name(), capitalised(it.name()))))}
                {unsorted}
                {segmented("Input", design.input, Input::ALL.map(|it| (it, it.name(), capitalised(it.name()))))}
                {table::opener(predictor)}
            </aside>
            <div class="results">
                {status(prediction.into(), retry)}
                {outside}
                <div class="columns" class:stale=move || labels.read().is_err()>
                    <section class="panel tall">
                        <h2>"Time to select each item"</h2>
                        {move || predicted.get().map(|predicted| items::table(predicted, band.get()))}
                    </section>
                    <section class="panel">
                        <h2>"Learning curve"</h2>
                        {chart("Block (every item once)", "Time, ms", curve)}
                    </section>
                    <section class="panel">
                        <h2>"How much earlier selections of an item matter"</h2>
                        {chart("Selections ago", "Sway, ms", memory(design, labels, predictor))}
                    </section>
                </div>
                {card::view(card)}
            </div>
        </main>
    }
    .into_any()
}
