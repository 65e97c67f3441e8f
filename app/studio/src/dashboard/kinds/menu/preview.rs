//! The preview of a trial.

use std::rc::Rc;

use leptos::prelude::*;
use tapsight_stimuli::EventSink;
use tapsight_stimuli::menu::MenuTrial;
use tapsight_study::kinds::menu::plan::{MenuPlan, Trial};
use tapsight_study::session::plan::Plan;
use tapsight_study::session::reaction::Phase;

use crate::dashboard::studies::preview_screen::PreviewScreen;

fn trial_view(plan: &MenuPlan, trial: Trial, phase: Phase) -> AnyView {
    let planned = plan.menus[trial.menu].clone();
    let row_height_px = plan.row_height_px_of(trial);
    let start_on_top = plan.start_on_top;
    let log = EventSink(Callback::new(drop));
    // An inert trial cannot take the focus from the form.
    view! {
        <div inert data-screen=if phase == Phase::Open { "menu" } else { "prompt" }>
            <MenuTrial
                planned=planned
                trial=trial
                row_height_px=row_height_px
                start_on_top=start_on_top
                phase=phase
                log=log
            >
                ""
            </MenuTrial>
        </div>
    }
    .into_any()
}

pub fn screens(plan: &Rc<Plan>, number: usize) -> Vec<PreviewScreen> {
    let Some((own, trial)) = plan.menu_plan().zip(plan.steps[number].trial()) else {
        return Vec::new();
    };
    let screen = |name: String, phase| {
        let plan = plan.clone();
        PreviewScreen::new(name, move || {
            plan.menu_plan()
                .map(|own| trial_view(own, trial, phase))
                .into_any()
        })
    };
    let name = if trial.is_practice() {
        "Practice menu".into()
    } else {
        format!("Menu “{}”", own.menus[trial.menu].name)
    };
    vec![
        screen("The target".into(), Phase::Prompt),
        screen(name, Phase::Open),
    ]
}
