//! Draws a trial as the participant saw it.

use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::placed;
use tapsight_stimuli::menu::{bar, rows, stage_class};
use tapsight_study::kinds::Scene;
use tapsight_study::kinds::menu::plan::{PlannedMenu, Trial};
use tapsight_study::kinds::menu::replay::TrialView;

use crate::dashboard::sessions::playback::{Layers, Playback};

/// Only the latest few presses on a screen are marked.
const MOST_TAPS: usize = 9;

pub fn layers(playback: Playback) -> Layers {
    let now = playback.follow(TrialView::at);
    let taps =
        Memo::new(move |_| Vec::from_iter(now.read().taps.iter().copied().rev().take(MOST_TAPS)));
    let markers = move || {
        taps.get()
            .into_iter()
            .map(|at| playback.tap_marker(at))
            .collect_view()
    };
    let screen = playback.each_scene(move |scene| {
        let Scene::Menu { menu, target, task } = scene else {
            return ().into_any();
        };
        trial(
            menu,
            Trial {
                menu: 0,
                block: 1,
                target,
                task,
            },
            now,
        )
    });
    Layers {
        screen,
        markers: markers.into_any(),
        below: ().into_any(),
    }
}

fn trial(planned: PlannedMenu, trial: Trial, now: Memo<TrialView>) -> AnyView {
    let label = planned.goal(trial.target, trial.task);
    let class = stage_class(&planned, false);
    let planned = StoredValue::new(planned);
    let first_row = Memo::new(move |_| now.read().first_item);
    let parent = Memo::new(move |_| {
        now.read()
            .parent
            .filter(|&item| item < planned.read_value().menu.items.len())
    });
    let scrolled_px = Memo::new(move |_| now.read().scrolled_px);
    let level = Memo::new(move |_| planned.read_value().menu.level(parent.get()));
    // The box of the level's first row, which may be a heading above its first item.
    let top_row = move |first: ScreenBox| ScreenBox {
        y: first.y - level.read().menu.row_of(0) as f32 * first.height,
        ..first
    };
    let start = Memo::new(move |_| now.read().start);
    let screen = move || match first_row.get() {
        Some(first) => view! {
            <p class="menu-goal" dir="auto">
                {label.clone()}
            </p>
            <div
                class="menu"
                style=format!(
                    "{}; height: auto; margin: 0; --row: {}px",
                    placed(top_row(first)),
                    first.height,
                )
            >
                <div style=move || {
                    format!("margin-top: {}px", -scrolled_px.get())
                }>{rows(&planned.read_value().menu, parent.get())}</div>
            </div>
            {bar(&planned.read_value().menu, parent.get(), trial.task.is_some())}
        }
        .into_any(),
        None => view! {
            <div class="prompt">
                <span>"Find"</span>
                <strong dir="auto">{label.clone()}</strong>
            </div>
            {start
                .get()
                .map(|area| {
                    view! {
                        <button class="start" style=placed(area) + "; margin: 0">
                            "Start"
                        </button>
                    }
                })}
        }
        .into_any(),
    };
    let chosen = move || {
        let (item, first) = now.with(|now| now.selected.zip(now.first_item))?;
        let row = level.with(|level| Some(level.menu.row_of(level.place_of(item)?)))?;
        let y = top_row(first).y + row as f32 * first.height - scrolled_px.get() as f32;
        let is_wrong = !planned.read_value().answers(&trial).contains(&item);
        Some(view! {
            <div
                class="chosen-item"
                class:wrong=is_wrong
                data-selected=item
                style=placed(ScreenBox { y, ..first })
            ></div>
        })
    };
    view! {
        <div class=class inert>
            {changing(screen)}
            {chosen}
        </div>
    }
    .into_any()
}
