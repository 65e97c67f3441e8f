//! The menu as a participant's phone shows it, and a few trials in it.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_data::menu::Menu;
use tapsight_stimuli::menu::{MenuTrial, rows};
use tapsight_stimuli::{EventSink, changing};
use tapsight_study::kinds::Kind;
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::kinds::menu::settings::{FixedMenu, MenuSettings};
use tapsight_study::kinds::settings::KindSettings;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::event::{Event, Timed};
use tapsight_study::session::machine::Machine;
use tapsight_study::session::reaction::Phase;

use super::page::{BLOCKS, Page};
use crate::ui::controls::{button, help};
use crate::ui::seconds;

const ROW_PX: f32 = 32.0;

/// Runs trials in the menu, with the same machine as a real study. Nothing is stored.
fn trials(page: Page, menu: Menu, is_trying: RwSignal<bool>) -> AnyView {
    let side = page.designs.side();
    let settings = MenuSettings {
        menus: vec![FixedMenu::new("preview".into(), &menu, None)],
        blocks: BLOCKS as u32,
        practice_trials: 0,
        pause_every: 0,
        ..MenuSettings::default()
    };
    let study = Definition {
        own: KindSettings::Menu(settings),
        ..Definition::preset(Kind::Menu)
    };
    let mut plan = study.plan("preview", (js_sys::Math::random() * 1e12) as u64);
    plan.steps.retain(|step| step.trial().is_some());
    let machine = StoredValue::new(Machine::new(Arc::new(plan), 0));
    let step = RwSignal::new(0);
    let phase = RwSignal::new(Phase::Prompt);
    let shown_ms = StoredValue::new(0.0);
    let result = RwSignal::new(String::new());
    let trial = move || machine.read_value().step()?.trial();
    let log = EventSink(Callback::new(move |timed| {
        let Some(current_trial) = trial() else { return };
        let logged = machine.write_value().apply(timed);
        for Timed { t_ms, event } in logged {
            match event {
                Event::Menu(MenuEvent::MenuShown) => shown_ms.set_value(t_ms),
                Event::Menu(MenuEvent::Selected { item, .. }) if item != current_trial.target => {
                    result.set("That was another item.".into())
                }
                Event::Menu(MenuEvent::Selected { item, .. }) => {
                    let forecast = page.outcome(side).forecast.read_untracked();
                    let expected = forecast
                        .iter()
                        .filter_map(|forecast| forecast.times_ms.get(item))
                        .map(|times_ms| {
                            format!(
                                " The model expects {}.",
                                seconds(times_ms[current_trial.block as usize - 1])
                            )
                        });
                    result.set(format!(
                        "You took {}.{}",
                        seconds((t_ms - shown_ms.get_value()) as f32),
                        expected.collect::<String>()
                    ));
                }
                Event::StepStart { step: next } => step.set(next),
                Event::Finished => is_trying.set(false),
                _ => {}
            }
        }
        let now = machine.read_value().phase();
        phase.maybe_update(|phase| std::mem::replace(phase, now) != now);
    }));
    changing(move || {
        step.track();
        let Some(trial) = trial() else {
            return ().into_any();
        };
        view! {
            <MenuTrial
                menu=menu.clone()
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
    let is_trying = RwSignal::new(false);
    // A participant does not see the uses, so changing one leaves the phone as it is.
    let planned = Memo::new(move |_| {
        let mut menu = page.designs.with_chosen(|design| design.menu().ok())?;
        for item in &mut menu.items {
            item.uses = 1.0;
        }
        Some(menu)
    });
    // Editing the menu ends the trials. Otherwise each edit would start a new trial, which would
    // take the keyboard focus away from the field being edited.
    Effect::watch(
        move || planned.track(),
        move |(), _, _| is_trying.set(false),
        false,
    );
    let screen = move || match (is_trying.get(), planned.get_untracked()) {
        (true, Some(planned)) => untrack(|| trials(page, planned, is_trying)),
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
            (planned.read().as_ref().map_or(0, |menu| menu.items.len()) as f32 * ROW_PX + 60.0)
                .max(440.0)
        )
    };
    let toggle = move || {
        button(
            "try",
            if is_trying.get() {
                "Stop trying"
            } else {
                "Try it"
            },
        )
        .does(move || is_trying.update(|is_trying| *is_trying ^= true))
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
