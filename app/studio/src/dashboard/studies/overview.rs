//! What a study has found so far, and how it is going.

use leptos::prelude::*;
use tapsight_data::labels;
use tapsight_stimuli::changing;
use tapsight_study::api::research::Tally;

use super::{links, list};
use crate::dashboard::parts::unread;
use crate::dashboard::results::findings::{Findings, findings};
use crate::dashboard::study::Study;
use crate::ui::controls::{help, panel, table};
use crate::ui::counted;

const DEVICES_SHOWN: usize = 6;

pub fn view(study: Study) -> AnyView {
    let overview = study.part(|detail| Some(detail.overview.clone()));
    let unread_count = study.part(|detail| detail.census.unread);
    let devices = study.part(|detail| detail.census.devices.clone());
    let flags = study.part(|detail| detail.census.flags.clone());
    let minutes = study.part(|detail| detail.census.minutes);
    let not_counted = study.part(|detail| {
        let counts = [
            (detail.census.pilots, "pilot", "pilots"),
            (
                detail.census.simulated,
                "simulated session",
                "simulated sessions",
            ),
            (
                detail.census.excluded,
                "excluded session",
                "excluded sessions",
            ),
        ];
        Vec::from_iter(
            counts
                .into_iter()
                .filter(|entry| entry.0 > 0)
                .map(|(count, one, many)| counted(count, one, many)),
        )
        .join(", ")
    });
    let progress = move || {
        let took = minutes.get().map(|[low, median, high]| {
            help(format!(
                "Finishers took {median:.1} min (median); the middle half took {low:.1} to \
                 {high:.1}."
            ))
        });
        let not_counted = Some(not_counted.get())
            .filter(|text| !text.is_empty())
            .map(|text| help(format!("Not counted: {text}.")));
        (
            overview.read().as_ref().map(list::tallies),
            took,
            not_counted,
        )
            .into_any()
    };
    let devices = move || {
        let all = devices.get();
        let others: usize = all.iter().skip(DEVICES_SHOWN).map(|device| device.1).sum();
        let rows = all
            .iter()
            .take(DEVICES_SHOWN)
            .cloned()
            .chain((others > 0).then(|| ("Others".into(), others)));
        match all.is_empty() {
            true => help("Nobody has begun yet."),
            false => table(
                &["Screen in CSS px", "#People"],
                rows.map(|(device, count)| vec![device, count.to_string()]),
            ),
        }
    };
    let flags = move || match flags.get() {
        flags if flags.is_empty() => {
            help("No session is flagged, and no event is known to be missing.")
        }
        flags => table(
            &["Flag", "#People", "For example"],
            flags
                .into_iter()
                .map(|(flag, count, reason)| vec![flag.to_string(), count.to_string(), reason]),
        ),
    };
    let orders = study.part(|detail| detail.orders.clone());
    let orders = move || {
        let row = |tally: Tally| {
            vec![
                labels::split(&tally.condition).join(" → "),
                tally.active.to_string(),
                tally.finished.to_string(),
            ]
        };
        let rows = Vec::from_iter(orders.get().into_iter().map(row));
        (rows.len() > 1)
            .then(|| {
                panel(
                    "Orders of the Latin square",
                    table(&["Order", "#Active", "#Finished"], rows),
                )
            })
            .into_any()
    };
    let Findings { answer, details } = findings(study);
    view! {
        {changing(move || unread(unread_count.get()))}
        {answer}
        <div class="columns">
            <div class="stack" data-study=study.name()>
                {panel("Progress", changing(progress))}
                {panel("Flags", changing(flags))}
                {panel("Devices", changing(devices))}
            </div>
            <div class="stack">
                {panel("Links", links::view(study))} <div class="orders">{changing(orders)}</div>
            </div>
        </div>
        {details}
    }
    .into_any()
}
