//! Draws a trial as the participant saw it.

use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::menu::Menu;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::placed;
use tapsight_stimuli::menu::rows;
use tapsight_study::kinds::Scene;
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
        let Scene::Menu { menu, target } = scene else {
            return ().into_any();
        };
        trial(menu.menu, target, now)
    });
    Layers {
        screen,
        markers: markers.into_any(),
        below: ().into_any(),
    }
}

fn trial(menu: Menu, target: usize, now: Memo<TrialView>) -> AnyView {
    let label = menu.items.get(target).map(|item| item.label.clone());
    let first_row = Memo::new(move |_| now.read().first_item);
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
                    placed(first),
                    first.height,
                )
            >
                {rows(menu.clone())}
            </div>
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
        Some(view! {
            <div
                class="chosen-item"
                class:wrong=item != target
                data-selected=item
                style=placed(ScreenBox {
                    y: first.y + item as f32 * first.height,
                    ..first
                })
            ></div>
        })
    };
    view! {
        <div class="stage" inert>
            {changing(screen)}
            {chosen}
        </div>
    }
    .into_any()
}
