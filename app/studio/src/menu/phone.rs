//! The menu as a participant's phone shows it, and a few trials in it.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_data::menu::Menu;
use tapsight_stimuli::menu::{MenuTrial, bar, hit_of, rows, stage_class};
use tapsight_stimuli::{EventSink, changing, dom};
use tapsight_study::kinds::Kind;
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::kinds::menu::plan::PlannedMenu;
use tapsight_study::kinds::menu::settings::{FixedMenu, MenuSettings};
use tapsight_study::kinds::settings::KindSettings;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::event::{Event, Timed};
use tapsight_study::session::machine::Machine;
use tapsight_study::session::plan::Plan;
use tapsight_study::session::pointer::Hit;
use tapsight_study::session::reaction::Phase;

use super::page::{BLOCKS, Page};
use crate::ui::controls::{button, help};
use crate::ui::seconds;

const ROW_PX: f32 = 32.0;

/// The height of the screen on which a menu scrolls, which is that of a small phone.
const SCREEN_PX: f32 = 600.0;

/// The plan of a study of this menu, with nothing but trials.
fn plan_of(menu: &Menu, blocks: usize) -> Plan {
    let settings = MenuSettings {
        menus: vec![FixedMenu::new("preview".into(), menu, None)],
        blocks: blocks as u32,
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
    plan
}

/// The menu without a task. Its levels open and scroll as a participant's do.
fn browsable(planned: PlannedMenu) -> AnyView {
    let parent = RwSignal::new(None);
    let class = stage_class(&planned, false) + " browsing";
    let on_click = move |event: web_sys::MouseEvent| {
        if let Some(Hit::Level(level)) = dom::closest(&event, "[data-hit]").and_then(hit_of) {
            parent.set(level);
        }
    };
    let level = move || {
        view! {
            <div class="menu" role="menu" aria-label="The menu">
                {rows(&planned.menu, parent.get())}
            </div>
            {bar(&planned.menu, parent.get(), false)}
        }
        .into_any()
    };
    view! {
        <div class=class style=format!("--row: {ROW_PX}px") on:click=on_click>
            {changing(level)}
        </div>
    }
    .into_any()
}

/// Runs trials in the menu, with the same machine as a real study. Nothing is stored.
fn trials(page: Page, planned: PlannedMenu, is_trying: RwSignal<bool>) -> AnyView {
    let side = page.designs.side();
    let machine = StoredValue::new(Machine::new(Arc::new(plan_of(&planned.menu, BLOCKS)), 0));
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
                Event::Menu(MenuEvent::MenuShown)
                    if matches!(phase.get_untracked(), Phase::Revealing { .. }) =>
                {
                    shown_ms.set_value(t_ms)
                }
                Event::Menu(MenuEvent::Selected { item, .. }) if item != current_trial.target => {
                    result.set("That was another item.".into())
                }
                Event::Menu(MenuEvent::Selected { item, .. }) => {
                    let forecast = page.outcome(side).forecast.read_untracked();
                    let expected = forecast
                        .iter()
                        .filter_map(|forecast| {
                            forecast.time_ms(item, current_trial.block as usize - 1)
                        })
                        .map(|time_ms| format!(" The model expects {}.", seconds(time_ms)));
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
                planned=planned.clone()
                trial=trial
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
        let menu = page.outcome(page.designs.side()).menu.get().ok()?;
        plan_of(&menu, 0).menu_plan()?.menus.first().cloned()
    });
    // Editing the menu ends the trials. Otherwise each edit would start a new trial, which would
    // take the keyboard focus away from the field being edited.
    Effect::watch(
        move || planned.track(),
        move |(), _, _| is_trying.set(false),
        false,
    );
    let screen = move || match (is_trying.get(), planned.get()) {
        (true, Some(planned)) => untrack(|| trials(page, planned, is_trying)),
        (_, planned) => planned.map(browsable).into_any(),
    };
    let height = move || {
        let fitting = |planned: &PlannedMenu| {
            if planned.scrolls {
                SCREEN_PX
            } else {
                planned.menu.rows() as f32 * ROW_PX + 60.0
            }
        };
        format!(
            "height: {}px",
            planned.read().as_ref().map_or(0.0, fitting).max(440.0)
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
