//! The papers' figures on a study's own data, each beside the model's prediction where it has one.

use std::rc::Rc;

use leptos::prelude::*;
use tapsight_data::sequence::LAPSE_RULE;
use tapsight_stimuli::changing;
use tapsight_study::session::figures::Figures;

use crate::dashboard::client::Watched;
use crate::dashboard::kinds;
use crate::dashboard::parts::{self, connection, waiting};
use crate::dashboard::study::Study;
use crate::ui::controls::{caution, help, panel, segmented};
use crate::ui::counted;

/// Chooses between the participants' data, and that of pilots and simulated sessions.
pub fn cohort_switch(is_rehearsal: Signal<bool>, choose: impl Fn(bool) + 'static) -> AnyView {
    let choices = [
        ("participants", "Participants"),
        ("rehearsal", "Pilots and simulated"),
    ];
    let choices = choices
        .map(|(name, label)| (name.into(), label.into()))
        .into();
    segmented(
        "Data",
        choices,
        Signal::derive(move || is_rehearsal.get().into()),
        Rc::new(move |index| choose(index == 1)),
    )
}

pub fn view(study: Study) -> AnyView {
    // Whether the figures are of pilots and simulated sessions in place of participants.
    let rehearsal = RwSignal::new(false);
    let path = move || study.path(&format!("/figures?rehearsal={}", rehearsal.get()));
    let Watched {
        value: figures,
        fault,
    } = study.studio.client.watch::<Figures>(path, Some(|_| false));
    // The old figures are cleared at once. Otherwise pilots' figures would be labelled as
    // participants', or the reverse, until the server answers.
    let choose = move |is_rehearsal| {
        figures.set(None);
        rehearsal.set(is_rehearsal);
    };
    let has_data = Memo::new(move |_| figures.read().as_ref().map(|figures| figures.people > 0));
    let notes = Memo::new(move |_| {
        figures
            .read()
            .as_ref()
            .map(|figures| (figures.unread, figures.caution.clone()))
    });
    let count = move || {
        let people = figures
            .read()
            .as_ref()
            .map(|figures| figures.people)
            .filter(|&people| people > 0)?;
        let who = if rehearsal.get() {
            format!(
                "{}, not participants' data",
                counted(
                    people,
                    "pilot or simulated session",
                    "pilots and simulated sessions"
                )
            )
        } else {
            counted(people, "participant", "participants")
        };
        let lapses = figures
            .read()
            .as_ref()
            .map(|figures| figures.lapses)
            .filter(|&lapses| lapses > 0);
        let lapses = lapses.map(|count| {
            format!(
                " Left out: {} ({LAPSE_RULE}).",
                counted(count, "lapse", "lapses")
            )
        });
        Some(help(format!(
            "Means over {who}. Bands and ± are 95% intervals.{}",
            lapses.unwrap_or_default()
        )))
    };
    let body = move || match has_data.get() {
        None => fault.read().is_none().then(waiting).into_any(),
        Some(false) => panel(
            "Nothing to draw yet",
            help("The figures appear with the first finished trial or task."),
        ),
        Some(true) => untrack(|| kinds::figures(study, figures)),
    };
    view! {
        <div class="heading">
            {cohort_switch(rehearsal.into(), choose)} <div data-people>{count}</div>
        </div>
        {connection(fault)}
        {changing(move || {
            notes.get().map(|(unread, text)| (parts::unread(unread), text.map(caution))).into_any()
        })}
        {changing(body)}
    }
    .into_any()
}
