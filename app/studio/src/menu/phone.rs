//! The menu as a participant's phone shows it, and a few trials in it.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_stimuli::menu::{MenuTrial, rows};
use tapsight_stimuli::{Log, changing};
use tapsight_study::definition::Definition;
use tapsight_study::event::{Event, Timed};
use tapsight_study::machine::{Machine, Phase};
use tapsight_study::plan::{Plan, PlannedMenu, Step};

use super::{BLOCKS, Page};
use crate::ui::controls::{button, help};
use crate::ui::seconds;

const ROW_PX: f32 = 32.0;

/// The study's own machine runs the trials. Nothing is kept.
fn trials(page: Page, planned: PlannedMenu, tries: RwSignal<bool>) -> AnyView {
    let side = page.designs.side();
    let length = planned.menu.labels.len();
    let labels = (0..length).map(|index| index.to_string()).collect();
    let study = Definition {
        lengths: vec![length],
        labels,
        blocks: BLOCKS as u32,
        practice_trials: 0,
        pause_every: 0,
        ..Definition::default()
    };
    let mut plan = Plan::new(
        &study,
        &study.conditions()[0],
        (js_sys::Math::random() * 1e12) as u64,
    );
    plan.steps.retain(|step| matches!(step, Step::Trial(_)));
    let machine = StoredValue::new(Machine::new(Arc::new(plan), 0));
    let step = RwSignal::new(0);
    let phase = RwSignal::new(Phase::Prompt);
    let shown_ms = StoredValue::new(0.0);
    let result = RwSignal::new(String::new());
    let trial = move || {
        if let Some(Step::Trial(trial)) = machine.read_value().step() {
            Some(*trial)
        } else {
            None
        }
    };
    let log =
        Log(Callback::new(move |timed| {
            let (Some(asked), logged) = (trial(), machine.write_value().apply(timed)) else {
                return;
            };
            for Timed { t_ms, event } in logged {
                match event {
                    Event::MenuShown => shown_ms.set_value(t_ms),
                    Event::Selected { item, .. } if item != asked.target => {
                        result.set("That was another item.".into())
                    }
                    Event::Selected { item, .. } => {
                        let forecast = page.outcome(side).forecast.read_untracked();
                        let expected = forecast.iter().filter_map(|it| it.times_ms.get(item)).map(
                            |times_ms| {
                                format!(
                                    " The model expects {}.",
                                    seconds(times_ms[asked.block as usize - 1])
                                )
                            },
                        );
                        result.set(format!(
                            "You took {}.{}",
                            seconds((t_ms - shown_ms.get_value()) as f32),
                            expected.collect::<String>()
                        ));
                    }
                    Event::StepStart { step: next } => step.set(next),
                    Event::Finished => tries.set(false),
                    _ => {}
                }
            }
            let now = machine.read_value().phase();
            phase.maybe_update(|phase| std::mem::replace(phase, now) != now);
        }));
    changing(move || {
        step.track();
        let (planned, Some(trial)) = (planned.clone(), trial()) else {
            return ().into_any();
        };
        view! {
            <MenuTrial
                planned=planned
                target=trial.target
                row_height_px=ROW_PX
                start_on_top=false
                phase=phase
                log=log
            >
                <p class="badge" data-result>
                    {move || result.get()}
                </p>
            </MenuTrial>
        }
        .into_any()
    })
}

pub(super) fn phone(page: Page) -> AnyView {
    let tries = RwSignal::new(false);
    let planned = Memo::new(move |_| page.designs.with_chosen(|it| it.planned().ok()));
    // A trial takes the focus, which an edit must not lose.
    Effect::watch(
        move || planned.track(),
        move |(), _, _| tries.set(false),
        false,
    );
    let screen = move || match (tries.get(), planned.get_untracked()) {
        (true, Some(planned)) => untrack(|| trials(page, planned, tries)),
        _ => view! {
            <div class="stage" style=format!("--row: {ROW_PX}px") inert>
                <div class="menu">{move || planned.get().map(rows)}</div>
            </div>
        }
        .into_any(),
    };
    let height = move || {
        format!(
            "height: {}px",
            (planned.read().as_ref().map_or(0, |it| it.menu.labels.len()) as f32 * ROW_PX + 60.0)
                .max(440.0)
        )
    };
    let toggle = move || {
        button("try", if tries.get() { "Stop trying" } else { "Try it" })
            .does(move || tries.update(|tries| *tries ^= true))
    };
    view! {
        <aside class="phone-side">
            {changing(toggle)} <div class="phone" data-phone>
                <div style=height>{changing(screen)}</div>
            </div> {help("The menu as participants see it.")}
        </aside>
    }
    .into_any()
}
