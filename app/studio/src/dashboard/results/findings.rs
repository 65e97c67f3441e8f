//! The answer that a study gives so far. The server words it, in the same way as in the report.

use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::api::research::{Download, FindingsPage};
use tapsight_study::session::digest::Cohort;

use super::downloads::download_button;
use super::figures::cohort_switch;
use crate::dashboard::study::Study;
use crate::ui::controls::button;

/// The two parts of the findings. Both are empty until someone has data.
pub struct Findings {
    pub answer: AnyView,
    pub details: AnyView,
}

pub fn findings(study: Study) -> Findings {
    // None leaves the choice of the cohort to the server.
    let wants_rehearsal = RwSignal::new(None);
    let path = move || {
        let query = wants_rehearsal
            .get()
            .map(|wants: bool| format!("?rehearsal={wants}"));
        study.path(&format!("/findings{}", query.unwrap_or_default()))
    };
    let page = study
        .studio
        .client
        .watch::<FindingsPage>(path, Some(|page| page.unread > 0))
        .value;
    let is_rehearsal = Memo::new(move |_| {
        page.read()
            .as_ref()
            .is_some_and(|page| page.cohort == Cohort::Rehearsal)
    });
    let has_both_cohorts = Memo::new(move |_| {
        page.read()
            .as_ref()
            .is_some_and(|page| page.has_both_cohorts)
    });
    let has_data = Memo::new(move |_| page.read().as_ref().is_some_and(|page| page.people > 0));
    let is_partial = Memo::new(move |_| page.read().as_ref().is_some_and(|page| page.unread > 0));

    // The server has escaped every text in this HTML.
    let section = move |html_of: fn(&FindingsPage) -> &String| {
        let html = Memo::new(move |_| {
            page.read()
                .as_ref()
                .map(|page| html_of(page).clone())
                .unwrap_or_default()
        });
        view! {
            <div
                class="findings"
                aria-busy=move || is_partial.get().to_string()
                hidden=move || !has_data.get()
                inner_html=move || html.get()
            ></div>
        }
        .into_any()
    };
    let report_button = move || {
        let what = if is_rehearsal.get() {
            Download::RehearsalReport
        } else {
            Download::Report
        };
        download_button(study, what, button("report", "Download the report"))
    };
    let switch = move || {
        has_both_cohorts
            .get()
            .then(|| {
                cohort_switch(is_rehearsal.into(), move |wants| {
                    wants_rehearsal.set(Some(wants))
                })
            })
            .into_any()
    };
    let answer = view! {
        <div class="heading" hidden=move || !has_data.get() && !has_both_cohorts.get()>
            <div>{changing(switch)}</div>
            {changing(report_button)}
        </div>
        {section(|page| &page.answer_html)}
    };
    Findings {
        answer: answer.into_any(),
        details: section(|page| &page.details_html),
    }
}
