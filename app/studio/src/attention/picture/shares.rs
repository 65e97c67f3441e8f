//! Each area's share of attention, and whether two designs differ in it.

use leptos::prelude::*;
use tapsight_data::attention::{CELL_PX, Mode};
use tapsight_data::card::ShareError;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::model::Model;
use tapsight_data::picture::GLANCE;
use tapsight_project::Side;
use tapsight_project::picture::Picture;
use tapsight_protocol::Map;
use tapsight_stimuli::changing;

use crate::attention::page::Page;
use crate::ui::controls::{caution, help};

const NO_IMAGE: &str = "This design came without its picture, so the map rests on the areas \
                        alone. Drop the picture here to predict from its pixels.";

#[derive(Clone, Copy, PartialEq)]
struct Measure {
    share: f32,
    /// The share of attention divided by the share of the surface.
    against_size: f32,
}

/// The areas that have one name, in either design.
#[derive(Clone, PartialEq)]
struct Row {
    label: String,
    /// By side.
    measures: [Option<Measure>; 2],
}

fn measure(map: &Map, picture: &Picture, place: ScreenBox) -> Measure {
    let height_px = (map.cells.rows() as f32 * CELL_PX).min(picture.size[1]);
    let covered = ScreenBox::between(0.0, 0.0, picture.size[0], height_px);
    let on_map = ScreenBox {
        y: place.y - map.top_px,
        ..place
    };
    let share = map.cells.sum_in(on_map);
    let size = on_map
        .intersection(covered)
        .map(|part| part.square_px() / covered.square_px());
    Measure {
        share,
        against_size: size.map_or(0.0, |size| share / size),
    }
}

fn rows(page: Page) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for side in page.sides_with(true) {
        let Some(picture) = page.designs.with(side, |design| design.picture.clone()) else {
            continue;
        };
        let map = page.outcome(side).shown();
        for (area, label) in picture.areas.iter().zip(picture.labels()) {
            let lower_case = label.to_lowercase();
            let known = rows
                .iter()
                .position(|row| row.label.to_lowercase() == lower_case);
            let index = known.unwrap_or(rows.len());
            if known.is_none() {
                rows.push(Row {
                    label,
                    measures: [None; 2],
                });
            }
            rows[index].measures[side as usize] =
                map.as_ref().map(|map| measure(map, &picture, area.place));
        }
    }
    rows
}

/// Why a design's map is an extrapolation, if it is one.
fn extrapolation(page: Page, side: Side) -> Option<String> {
    let outcome = page.outcome(side);
    let (device, viewed_as) = page.designs.with(side, |design| {
        design
            .shown_picture()
            .map(|picture| (picture.device(), picture.page()))
    })?;
    if !outcome.has_image.get() {
        return Some(NO_IMAGE.into());
    }
    let of_picture = page
        .studio
        .models
        .card(Model::Picture)?
        .picture_caution(device, viewed_as);
    of_picture.or_else(|| outcome.shown()?.caution.clone())
}

/// The model's error in a share, which has been measured only for a first glance.
fn error(page: Page, side: Side) -> Option<ShareError> {
    let card = page.studio.models.card(Model::Picture)?;
    card.share_error
        .filter(|_| page.outcome(side).shows_glance.get())
}

/// Why the two designs' shares cannot be judged against each other, if they cannot.
fn obstacle(page: Page) -> Option<&'static str> {
    let screens = |side| {
        let viewed_as = page
            .designs
            .with(side, |design| Some(design.shown_picture()?.page()))?;
        Some(viewed_as.height / viewed_as.screen.height)
    };
    let device = |side| {
        page.designs
            .with(side, |design| design.shown_picture().map(Picture::device))
    };
    let differ_in_length = screens(Side::A)
        .zip(screens(Side::B))
        .is_some_and(|(a, b)| a.max(b) > 1.1 * a.min(b));
    if !Side::ALL
        .iter()
        .all(|&side| page.outcome(side).shows_glance.get())
    {
        Some("the model's error has been measured only for the first glance at a picture.")
    } else if device(Side::A) != device(Side::B) {
        Some("the two pictures are from different devices.")
    } else if differ_in_length {
        Some("one page is longer than the other, which by itself makes its shares smaller.")
    } else if error(page, Side::A).is_none() {
        Some("this model's error in a share has not been measured.")
    } else {
        None
    }
}

fn verdict(page: Page, row: &Row) -> &'static str {
    let error = error(page, Side::A).filter(|_| obstacle(page).is_none());
    match (error, row.measures) {
        (Some(error), [Some(a), Some(b)]) if !error.tells_apart(a.share, b.share) => {
            "Too close to call"
        }
        (Some(_), [Some(a), Some(b)]) if b.share > a.share => "B draws more",
        (Some(_), [Some(_), Some(_)]) => "A draws more",
        _ => "",
    }
}

/// The rows of the exported CSV file, starting with its header.
pub fn csv(page: Page) -> Vec<Vec<String>> {
    let header = "design,area,share_percent,low_percent,high_percent,times_its_size,\
                  b_less_a_points,verdict,mode,method,in_evidence";
    let mut lines = vec![Vec::from_iter(header.split(',').map(String::from))];
    let percent =
        |share: Option<f32>| share.map_or(String::new(), |share| format!("{:.2}", 100.0 * share));
    let rows = rows(page);
    for side in page.sides_with(true) {
        let outcome = page.outcome(side);
        let (mode, method) = match outcome.shows_glance.get() {
            true => (GLANCE, "pixels"),
            false => (
                outcome.shown().map_or(Mode::Layout, |map| map.mode).name(),
                page.method.get().name(),
            ),
        };
        for row in &rows {
            let Some(own) = row.measures[side as usize] else {
                continue;
            };
            let range = error(page, side).map(|error| error.range(own.share));
            let of_a = row.measures[0]
                .filter(|_| side == Side::B && page.is_unused(Side::A) == page.is_unused(Side::B));
            lines.push(vec![
                side.to_string(),
                row.label.clone(),
                percent(Some(own.share)),
                percent(range.map(|[low, _]| low)),
                percent(range.map(|[_, high]| high)),
                format!("{:.2}", own.against_size),
                percent(of_a.map(|a| own.share - a.share)),
                of_a.map_or("", |_| verdict(page, row)).into(),
                mode.into(),
                method.into(),
                u8::from(extrapolation(page, side).is_none()).to_string(),
            ]);
        }
    }
    lines
}

/// A share as a percentage, with a decimal where it is small.
fn percent(share: f32) -> String {
    let decimals = usize::from(share < 0.0995);
    format!("{:.decimals$}%", 100.0 * share)
}

fn cell(page: Page, side: Side, measure: Memo<Option<Measure>>) -> AnyView {
    let share = move || measure.get().map(|measure| measure.share);
    let details = move || {
        let measure = measure.get()?;
        let range = error(page, side).map(|error| {
            let [low, high] = error.range(measure.share).map(|share| 100.0 * share);
            format!("{low:.0} to {high:.0}% · ")
        });
        Some(format!(
            "{}{:.1} × its size",
            range.unwrap_or_default(),
            measure.against_size
        ))
    };
    view! {
        <td data-share=side.name()>
            <div class="measure">
                <b>{move || share().map_or("–".into(), percent)}</b>
                <span
                    class=format!("bar of-{side}")
                    style=move || format!("width: {}%", 100.0 * share().unwrap_or(0.0))
                ></span>
            </div>
            <small>{details}</small>
        </td>
    }
    .into_any()
}

fn table(page: Page, sides: &[Side], rows: Memo<Vec<Row>>, labels: Vec<String>) -> AnyView {
    let are_two = sides.len() == 2;
    let line = |(index, label): (usize, String)| {
        let of_side = |&side: &Side| {
            cell(
                page,
                side,
                Memo::new(move |_| rows.read().get(index)?.measures[side as usize]),
            )
        };
        let verdict = move || rows.read().get(index).map(|row| verdict(page, row));
        view! {
            <tr data-area=label.clone()>
                <th scope="row">{label.clone()}</th>
                {sides.iter().map(of_side).collect_view()}
                {are_two
                    .then(|| {
                        view! {
                            <td class="verdict" data-verdict>
                                {verdict}
                            </td>
                        }
                    })}
            </tr>
        }
    };
    let head = view! {
        <thead>
            <tr>
                <th>"Area"</th>
                <th>"Design A"</th>
                <th>"Design B"</th>
                <th class="verdict">"Verdict"</th>
            </tr>
        </thead>
    };
    view! {
        <table class="shares of-areas">
            {are_two.then_some(head)}
            <tbody>{labels.into_iter().enumerate().map(line).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

pub fn panel(page: Page) -> AnyView {
    let sides = Memo::new(move |_| page.sides_with(true));
    let rows = Memo::new(move |_| rows(page));
    let labels =
        Memo::new(move |_| Vec::from_iter(rows.read().iter().map(|row| row.label.clone())));
    let warning = Memo::new(move |_| {
        let cautions = sides
            .get()
            .into_iter()
            .filter_map(|side| extrapolation(page, side));
        cautions.max_by_key(String::len)
    });
    let obstacle = Memo::new(move |_| obstacle(page).filter(|_| sides.read().len() == 2));
    let body = move || {
        let labels = labels.get();
        let sides = sides.get();
        if labels.is_empty() {
            return help(
                "Mark an area to see its share. Give areas of two designs the same name to compare them.",
            );
        }
        untrack(|| table(page, &sides, rows, labels))
    };
    let finding = move || {
        obstacle.get().map(|why| {
            view! {
                <p class="finding" data-no-verdict>
                    <strong>"No winner is named: "</strong>
                    {why}
                </p>
            }
        })
    };
    let has_picture = Memo::new(move |_| {
        sides
            .read()
            .iter()
            .any(|&side| page.designs.with(side, |design| design.picture.is_some()))
    });
    let whole = move || {
        view! {
            {move || warning.get().map(caution)}
            <section class="panel">
                <h2>"Share of attention"</h2>
                {finding}
                {changing(body)}
                {help(
                    "An area's share includes any area inside it. For a first glance, nine in ten of \
                     people's shares lay within the range shown, on pages that the model had not \
                     seen. That is for people who look freely, and a person with a goal looks \
                     elsewhere.",
                )}
            </section>
        }
    };
    changing(move || has_picture.get().then(|| untrack(whole)).into_any())
}
