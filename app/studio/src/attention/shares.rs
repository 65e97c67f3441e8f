//! Each group's share of attention, and how far to trust it.

use std::collections::BTreeSet;

use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::group::Group;
use tapsight_project::Side;
use tapsight_stimuli::changing;

use super::page::Page;
use crate::ui::controls::{caution, help};

/// The sides whose shares are given by group: those with an editor, or an opened recording's.
fn sides(page: Page) -> Vec<Side> {
    match page.opened.read().is_some() {
        true => vec![Side::A],
        false => page.sides_with(false),
    }
}

/// A group's share of attention in percent. If `group` is `None`, this is the share of everything
/// outside the boxes.
fn share(page: Page, side: Side, group: Option<Group>) -> Option<f32> {
    let map = page.outcome(side).map.read();
    let shares = &map.as_ref().filter(|map| !map.shares.is_empty())?.shares;
    let elsewhere = || Some((1.0 - shares.iter().map(|entry| entry.1).sum::<f32>()).max(0.0));
    group
        .map_or_else(elsewhere, |group| {
            shares
                .iter()
                .find(|entry| entry.0 == group)
                .map(|entry| entry.1)
        })
        .map(|share| 100.0 * share)
}

/// Whether the two maps can be compared. The map of a task in one design would differ from the
/// layout's map of the other even if the designs were the same.
fn is_like_for_like(page: Page) -> bool {
    sides(page).len() == 2 && page.is_unused(Side::A) == page.is_unused(Side::B)
}

/// A group's share in design B less its share in design A, in percentage points.
fn difference(page: Page, group: Option<Group>) -> Option<f32> {
    Some(share(page, Side::B, group)? - share(page, Side::A, group)?)
        .filter(|_| is_like_for_like(page))
}

pub(super) fn percent(page: Page, side: Side, group: impl Into<Option<Group>>) -> Memo<String> {
    let group = group.into();
    Memo::new(move |_| {
        share(page, side, group).map_or("–".into(), |share| format!("{share:.0}%"))
    })
}

/// The groups in a design, and any others in its map, such as a dialog that was opened.
fn groups(page: Page, side: Side) -> BTreeSet<Group> {
    let designed = page
        .designs
        .with(side, |design| design.boxes())
        .into_iter()
        .map(|shown| shown.group);
    designed
        .chain(
            page.outcome(side)
                .map
                .read()
                .iter()
                .flat_map(|map| &map.shares)
                .map(|entry| entry.0),
        )
        .collect()
}

/// The groups that have a row in the table. The last entry, `None`, is the row "Elsewhere".
fn listed(page: Page) -> Vec<Option<Group>> {
    let all: BTreeSet<Group> = sides(page)
        .into_iter()
        .flat_map(|side| groups(page, side))
        .collect();
    all.into_iter().map(Some).chain([None]).collect()
}

/// Why the maps are an extrapolation. If both maps have a caution, the longer one is used.
fn extrapolation(page: Page) -> Option<String> {
    let cautions = sides(page)
        .into_iter()
        .filter_map(|side| page.outcome(side).map.read().as_ref()?.caution.clone());
    cautions.max_by_key(String::len)
}

/// The rows of the exported CSV file, starting with its header.
pub(super) fn rows(page: Page) -> Vec<Vec<String>> {
    let header = [
        "design",
        "group",
        "name",
        "share_percent",
        "b_less_a_points",
        "mode",
        "method",
        "in_evidence",
    ]
    .map(String::from);
    let mut rows = vec![header.to_vec()];
    let number = |value: Option<f32>| value.map_or(String::new(), |value| format!("{value:.2}"));
    for (side, group) in sides(page)
        .into_iter()
        .flat_map(|side| listed(page).into_iter().map(move |group| (side, group)))
    {
        rows.push(vec![
            side.to_string(),
            group.map_or("", Group::name).into(),
            group.map_or("Elsewhere", Group::title).into(),
            number(share(page, side, group)),
            number(difference(page, group).filter(|_| side == Side::B)),
            page.outcome(side)
                .map
                .read()
                .as_ref()
                .map_or(page.mode.get(), |map| map.mode)
                .to_string(),
            page.method.get().to_string(),
            u8::from(
                page.outcome(side)
                    .map
                    .read()
                    .as_ref()
                    .is_some_and(|map| map.caution.is_none()),
            )
            .to_string(),
        ]);
    }
    rows
}

pub(super) fn panel(page: Page) -> AnyView {
    let listed = Memo::new(move |_| listed(page));
    let extrapolation = Memo::new(move |_| extrapolation(page));
    let is_like_for_like = Memo::new(move |_| is_like_for_like(page));
    let are_tasks = Memo::new(move |_| page.mode.get() != Mode::Layout && !page.is_unused(Side::A));
    let sides = Memo::new(move |_| sides(page));
    let are_two = Memo::new(move |_| sides.read().len() == 2);
    let row = move |group: Option<Group>| {
        let cell = |&side: &Side| {
            let percent = percent(page, side, group);
            view! {
                <td data-share=side.name()>
                    <div class="measure">
                        <b>{percent}</b>
                        <span
                            class=format!("bar of-{side}")
                            style=move || format!("width: {}", percent.get().replace('–', "0"))
                        ></span>
                    </div>
                </td>
            }
        };
        let points = move || {
            let [a, b] = Side::ALL
                .map(|side| share(page, side, group).map(|share| share.round_ties_even() as i32));
            a.zip(b)
                .filter(|_| is_like_for_like.get())
                .map_or("–".into(), |(a, b)| {
                    format!("{:+}", b - a).replace("+0", "0").replace('-', "−")
                })
        };
        view! {
            <tr data-row=group.map(Group::name)>
                <th scope="row">
                    {group.map_or("Elsewhere", Group::title)} " "
                    <small>{group.filter(|&group| group <= Group::Window).map(Group::name)}</small>
                </th>
                {sides.get().iter().map(cell).collect_view()}
                {are_two
                    .get()
                    .then(|| {
                        view! {
                            <td class="number" data-difference>
                                {points}
                            </td>
                        }
                    })}
            </tr>
        }
    };
    let table = move || {
        let head = are_two.get().then(|| {
            view! {
                <thead>
                    <tr>
                        <th>"Group"</th>
                        <th>"Design A"</th>
                        <th>"Design B"</th>
                        <th class="number">"B less A, points"</th>
                    </tr>
                </thead>
            }
        });
        view! {
            <table class="shares">
                {head}<tbody>{listed.get().into_iter().map(row).collect_view()}</tbody>
            </table>
        }
        .into_any()
    };
    let warning = move || extrapolation.get().map(caution);
    let verdict = move || {
        let why = if !is_like_for_like.get() {
            "only one design has been used, so the two maps cannot be compared. Use the other in \
             Live too, or choose Layout."
        } else if are_tasks.get() {
            "these differences also come from what you did in each design. Layout compares the \
             designs alone."
        } else if extrapolation.read().is_some() {
            "the model has no evidence on such screens, so these differences are only something to \
             test."
        } else {
            "the model's error in a difference of shares has not been measured, and more attention \
             is not always better."
        };
        are_two.get().then(|| {
            view! {
                <p class="finding" data-verdict>
                    <strong>"No winner is named: "</strong>
                    {why}
                </p>
            }
        })
    };
    let basis = move || {
        let scale = if page.method.get() == Method::Paper {
            " The paper's maps are not probabilities, so these shares only rank the groups."
        } else {
            ""
        };
        help(format!(
            "In an editor, the model reads boxes, pointer and caret, so colours and themes change \
             nothing.{scale}"
        ))
    };
    let whole = move || {
        view! {
            {warning}
            <section class="panel">
                <h2>"Share of attention"</h2>
                {verdict}
                {changing(table)}
                {basis}
            </section>
        }
    };
    let has_editor = Memo::new(move |_| !sides.read().is_empty());
    changing(move || has_editor.get().then(|| untrack(whole)).into_any())
}
