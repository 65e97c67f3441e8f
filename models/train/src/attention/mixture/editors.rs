//! A real editor has a mouse, a caret and a text area at once. If no recording has both a mouse and
//! a caret, training makes up what is missing, so that the model learns to favour the input that
//! was used last.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand_distr::{Distribution, StandardNormal};
use tapsight_data::card::Source;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};
use tapsight_data::recording::Recording;
use tapsight_predict::attention::mixture::moment::{Activity, Moment, Pointer, SPANS_MS};
use tapsight_synthesis::layout::{Application, Layout, MIN_SCREEN_PX};

use super::pages;

/// The probability that a moment of typing is given a mouse at rest.
const WITH_IDLE_MOUSE: f64 = 0.4;
/// The probability that a moment of typing is given found elements, so that the model also follows a
/// caret on a screenshot.
const TYPED_ON_A_PAGE: f64 = 0.1;
/// The probability that a moment of pointing is moved onto a made-up page.
const POINTED_ON_A_PAGE: f64 = 0.15;
/// The probability that a moment of pointing is moved into a synthesized editor.
const IN_AN_EDITOR: f64 = 0.12;
/// The share of made-up looks that fall within about a degree of a moving mouse. Xu et al. find
/// that the mouse alone predicts gaze in an editor well (Table 3), but this figure is our own.
const AT_THE_MOUSE: f64 = 0.7;
/// The time constant with which that share decays once the mouse rests. This figure is also our
/// own.
const FADES_MS: f64 = 4000.0;

pub const NOTE: &str = "So that the input used last leads, some training moments are simulated: \
                        typing with a mouse at rest, and real pointing moved into a synthesized \
                        editor, where the looks are made up to fall mostly near a moving mouse.";
pub const PAGES_NOTE: &str = "So that it works on screenshots of any layout, some training moments \
                              are simulated: real pointing on a made-up page, where the looks are \
                              made up to fall near a moving mouse or else as a first glance would.";

pub struct Editors {
    are_made_up: bool,
    /// Pages are made up too, but only for a model that has real elements to learn from.
    pub has_pages: bool,
}

/// The card's entry for the moments that training on `recordings` makes up, if it makes up any.
pub fn source(recordings: &[&Recording]) -> Option<Source> {
    Editors::unless_among(recordings)
        .are_made_up
        .then(|| Source {
            name: "Made-up moments in an editor, on which the pointer's lead there rests".into(),
            people: 0,
            amount: format!("{:.0}% of the moments of pointing", 100.0 * IN_AN_EDITOR),
            simulated: true,
        })
}

fn somewhere_in(area: ScreenBox, rng: &mut ChaCha8Rng) -> Point {
    Point {
        x: area.x + rng.random::<f32>() * area.width,
        y: area.y + rng.random::<f32>() * area.height,
    }
}

/// Makes up an idle input, which was left somewhere in `area` before the input `used` last moved.
/// Also returns its past events, which came at a rate of `each_second` while it was busy.
fn idle(
    used: Pointer,
    area: ScreenBox,
    each_second: f32,
    rng: &mut ChaCha8Rng,
) -> (Pointer, Activity) {
    let at = somewhere_in(area, rng);
    let idle_ms = used.idle_ms + 300.0 * 150f64.powf(rng.random());
    let busy = SPANS_MS.map(|span| (1.0 - idle_ms / span).max(0.0) as f32 * rng.random::<f32>());
    let counts = std::array::from_fn(|span| {
        (busy[span] * each_second * SPANS_MS[span] as f32 / 1000.0).ceil()
    });
    (
        Pointer {
            at,
            earlier: [at; 2],
            idle_ms,
            busy,
        },
        Activity {
            gap_ms: Some(idle_ms),
            counts,
        },
    )
}

impl Editors {
    /// Editors will be made up unless one of `recordings` has both a moving mouse and a caret.
    pub fn unless_among(recordings: &[&Recording]) -> Self {
        let are_made_up = !recordings
            .iter()
            .any(|recording| recording.has_both_inputs());
        Self {
            are_made_up,
            has_pages: are_made_up
                && recordings
                    .iter()
                    .any(|recording| !recording.elements.is_empty()),
        }
    }

    /// At random, adds the parts of an editor that `moment` lacks. Returns a made-up point of gaze
    /// if the real one no longer applies.
    pub fn complete(
        &self,
        moment: &mut Moment,
        recording: &Recording,
        rng: &mut ChaCha8Rng,
    ) -> Option<Point> {
        if self.has_pages && moment.caret.is_some() && rng.random_bool(TYPED_ON_A_PAGE) {
            moment.found = pages::random_elements(recording.screen, rng);
            if rng.random() {
                moment
                    .found
                    .extend(moment.boxes.drain(..).map(pages::as_found));
            }
        }
        match (moment.caret, moment.mouse) {
            _ if !self.are_made_up => None,
            (Some(caret), None) if rng.random_bool(WITH_IDLE_MOUSE) => {
                let (mouse, clicks) = idle(caret, recording.screen.area(), 0.2, rng);
                moment.mouse = Some(mouse);
                moment.click = Some(mouse.at);
                moment.clicks = clicks;
                moment
                    .future
                    .iter_mut()
                    .for_each(|future| future.mouse = [Some(mouse.at); 2]);
                None
            }
            (None, Some(mouse)) if rng.random_bool(IN_AN_EDITOR) => {
                Some(point_in_an_editor(moment, mouse, recording, rng))
            }
            (None, Some(mouse)) if self.has_pages && rng.random_bool(POINTED_ON_A_PAGE) => {
                moment.boxes.clear();
                moment.found = pages::random_elements(recording.screen, rng);
                let elsewhere = pages::glanced_at(&moment.found, rng);
                let at_the_mouse = near(mouse, AT_THE_MOUSE / 2.0, recording, rng);
                Some(at_the_mouse.unwrap_or_else(|| somewhere_in(elsewhere, rng)))
            }
            _ => None,
        }
    }
}

/// Makes up a look near the mouse. The chance of one is `chance` while the mouse moves, and falls once
/// it rests.
fn near(mouse: Pointer, chance: f64, recording: &Recording, rng: &mut ChaCha8Rng) -> Option<Point> {
    if !rng.random_bool(chance * (-mouse.idle_ms / FADES_MS).exp()) {
        return None;
    }
    let [x, y]: [f32; 2] = [(); 2].map(|()| StandardNormal.sample(rng));
    Some(Point {
        x: mouse.at.x + x * recording.screen.px_per_degree,
        y: mouse.at.y + y * recording.screen.px_per_degree,
    })
}

/// Moves `moment` into a synthesized editor. This keeps the real mouse, makes up the boxes and the
/// caret, and returns a made-up point of gaze.
fn point_in_an_editor(
    moment: &mut Moment,
    mouse: Pointer,
    recording: &Recording,
    rng: &mut ChaCha8Rng,
) -> Point {
    let screen = recording.screen;
    let layout = Layout::synthesize(
        *Application::ALL
            .choose(rng)
            .expect("there are applications"),
        rng.random(),
    );
    moment.boxes = layout
        .arrange([
            screen.width.max(MIN_SCREEN_PX[0]),
            screen.height.max(MIN_SCREEN_PX[1]),
        ])
        .groups;
    // A screenshot with a marked text area has both its elements and that box.
    if rng.random_bool(0.7) {
        moment.found.clear();
    }
    moment.scrolls = Activity::default();
    moment.scroll_px = [0.0; 3];
    let text_area = GroupBox::find(&moment.boxes, Group::Content).expect("every layout has G2");
    // In the remaining moments, the person has not placed a caret yet.
    if rng.random_bool(0.7) {
        let (caret, keys) = idle(mouse, text_area, 5.0, rng);
        moment.caret = Some(caret);
        moment.keys = keys;
        moment
            .future
            .iter_mut()
            .for_each(|future| future.caret = Some(caret.at));
        // A click put the caret there.
        let (clicked, clicks) = idle(caret, text_area, 0.2, rng);
        moment.click = Some(clicked.at);
        moment.clicks = clicks;
    }
    if rng.random_bool(0.25) {
        moment.click = Some(mouse.earlier[rng.random_range(0..2)]);
        moment.clicks = idle(mouse, text_area, 0.2, rng).1;
    }
    if let Some(at) = near(mouse, AT_THE_MOUSE, recording, rng) {
        return at;
    }
    let other = moment
        .boxes
        .choose(rng)
        .map_or(text_area, |other| other.area);
    somewhere_in(if rng.random() { text_area } else { other }, rng)
}
