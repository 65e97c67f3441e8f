//! A moment as the mixture's network sees it: some anchors, each of which may draw the eye, and a
//! context that they share. Distances are in degrees and positions in fractions of the screen, so
//! that a model also works on screens that it was not trained on.

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::Group;
use tapsight_data::recording::Screen;

use super::moment::{Activity, Found, Moment, Pointer};

/// The kinds of anchor that are not boxes of the layout. An anchor's features begin with a one-hot
/// code, which has a place for each group and then one for each of these kinds.
#[derive(Clone, Copy)]
enum Kind {
    Screen = Group::ALL.len() as isize,
    Caret,
    Mouse,
    EarlierMouse,
    Click,
    SoonMouse,
    LaterMouse,
    LaterCaret,
    NextClick,
}

const KINDS: usize = Kind::NextClick as usize + 1;
/// How many features describe an anchor's position and size.
const PLACE_FEATURES: usize = 7;
/// How many yes-or-no features the context begins with.
const FLAGS: usize = 4;
/// 12 more features relate the anchor to the caret (5), the mouse (5), and the last and next clicks
/// (2). A model of release 0.1.0 reads only the features up to here.
pub const BASIC_FEATURES: usize = KINDS + PLACE_FEATURES + 12;
/// The last 5 are those of [`of_picture`].
pub const ANCHOR_FEATURES: usize = BASIC_FEATURES + 5;
pub const CONTEXT_FEATURES: usize = 65;

#[derive(Debug, Default)]
pub struct Scene {
    pub context: Vec<f32>,
    /// For each anchor, the x and y of its centre, its width and its height, in degrees. A point
    /// has no size.
    pub places: Vec<[f32; 4]>,
    pub anchors: Vec<[f32; ANCHOR_FEATURES]>,
}

/// How recent an event is: 1 for just now, falling to 0 at about two minutes ago. An event that
/// never happened also has 0.
fn recency(gap_ms: Option<f64>) -> f32 {
    gap_ms.map_or(0.0, |gap_ms| {
        (1.0 - (1.0 + gap_ms.max(0.0) / 100.0).ln() / 7.0).max(0.0) as f32
    })
}

/// Compresses a distance in degrees logarithmically, so that small distances stay distinct. The
/// result is about 1 at 11 degrees, and always between -2 and 2.
fn squash(degrees: f32) -> f32 {
    degrees.signum() * (1.0 + degrees.abs().min(100.0)).ln() / 2.5
}

fn activity(Activity { gap_ms, counts }: Activity) -> [f32; 4] {
    let [short, middle, long] = counts.map(|count| (1.0 + count.min(100.0)).ln() / 3.0);
    [2.0 * recency(gap_ms), short, middle, long]
}

impl Scene {
    pub fn new(moment: &Moment, screen: Screen) -> Self {
        let mut scene = Self {
            context: context(moment, screen),
            ..Self::default()
        };
        let given = Vec::from_iter(moment.boxes.iter().map(|shown| shown.area));
        let found = Vec::from_iter(moment.found.iter().map(|found| found.shown.area));
        // `peers` are the boxes of the same origin as the anchor, and only a found one has a draw.
        let mut add = |kind: usize, whole: ScreenBox, peers: &[ScreenBox], draw: Option<f32>| {
            let on_screen = |at: Point| Point {
                x: at.x.clamp(0.0, screen.width),
                y: at.y.clamp(0.0, screen.height),
            };
            let area = whole
                .intersection(screen.area())
                .unwrap_or(ScreenBox::around(on_screen(whole.centre()), 0.0, 0.0));
            let mut features = [0.0; ANCHOR_FEATURES];
            features[kind] = 1.0;
            features[KINDS..BASIC_FEATURES]
                .copy_from_slice(&anchor(moment, screen, area, whole, peers));
            features[BASIC_FEATURES..].copy_from_slice(&of_picture(moment, screen, area, draw));
            scene.places.push(
                [area.centre().x, area.centre().y, area.width, area.height]
                    .map(|px| px / screen.px_per_degree),
            );
            scene.anchors.push(features);
        };
        add(Kind::Screen as usize, screen.area(), &[], None);
        for shown in &moment.boxes {
            add(shown.group as usize, shown.area, &given, None);
        }
        for &Found { shown, draw } in &moment.found {
            add(shown.group as usize, shown.area, &found, Some(draw));
        }
        let future = moment.future.unwrap_or_default();
        for (kind, at) in [
            (Kind::Caret, moment.caret.map(|caret| caret.at)),
            (Kind::Mouse, moment.mouse.map(|mouse| mouse.at)),
            (
                Kind::EarlierMouse,
                moment.mouse.map(|mouse| mouse.earlier[1]),
            ),
            (Kind::Click, moment.click),
            (Kind::SoonMouse, future.mouse[0]),
            (Kind::LaterMouse, future.mouse[1]),
            (Kind::LaterCaret, future.caret),
            (Kind::NextClick, future.click),
        ] {
            at.into_iter()
                .for_each(|at| add(kind as usize, ScreenBox::around(at, 0.0, 0.0), &[], None));
        }
        scene
    }

    /// The values that training adds noise to: the context without its flags, and the features that
    /// say where each anchor is.
    pub fn measurements(&mut self) -> (&mut [f32], impl Iterator<Item = &mut f32>) {
        (
            &mut self.context[FLAGS..],
            self.anchors
                .iter_mut()
                .flat_map(|anchor| &mut anchor[KINDS..KINDS + PLACE_FEATURES]),
        )
    }
}

/// A point's x and y, scaled to run from -1 to 1 across the screen.
fn share(at: Point, screen: Screen) -> [f32; 2] {
    [at.x / screen.width, at.y / screen.height].map(|share| (2.0 * share - 1.0).clamp(-1.5, 1.5))
}

/// Whether the scene has given boxes and found ones, whether this anchor was found, and if so how
/// strongly it draws the eye and how much of a first glance it gets.
fn of_picture(moment: &Moment, screen: Screen, area: ScreenBox, draw: Option<f32>) -> [f32; 5] {
    let share_of_screen = area.square_px() / screen.area().square_px();
    let has_found = !moment.found.is_empty();
    [
        f32::from(has_found && moment.boxes.is_empty()),
        f32::from(has_found && !moment.boxes.is_empty()),
        f32::from(draw.is_some()),
        draw.map_or(0.0, |draw| draw.clamp(0.05, 50.0).ln() / 2.0),
        draw.map_or(0.0, |draw| {
            (draw * share_of_screen).clamp(1e-4, 1.0).ln() / 3.0 + 1.0
        }),
    ]
}

/// An anchor's features after its one-hot kind. `whole` is the anchor's box, and `area` is the
/// visible part of it. `peers` is empty unless the anchor is a box of the layout.
fn anchor(
    moment: &Moment,
    screen: Screen,
    area: ScreenBox,
    whole: ScreenBox,
    peers: &[ScreenBox],
) -> Vec<f32> {
    let degrees = |px: f32| squash(px / screen.px_per_degree);
    let mut features = Vec::with_capacity(BASIC_FEATURES - KINDS);
    features.extend(share(area.centre(), screen));
    features.extend([degrees(area.width), degrees(area.height)]);
    // A box of the layout has three more features: how much of it is visible, how far down the page
    // it begins, and how early it comes in reading order.
    let above = peers
        .iter()
        .filter(|other| other.y < whole.y && other.x < whole.right() && whole.x < other.right())
        .count();
    let of_box = [
        area.height / whole.height.max(1.0),
        ((whole.y + moment.scroll_px[0]) / screen.height).clamp(0.0, 3.0) / 2.0,
        1.0 / (1.0 + above as f32),
    ];
    features.extend(of_box.map(|value| if peers.is_empty() { 0.0 } else { value }));
    for pointer in [moment.caret, moment.mouse] {
        let beside = |Pointer { at, idle_ms, .. }| {
            let outside = [
                at.x - at.x.clamp(area.x, area.right()),
                at.y - at.y.clamp(area.y, area.bottom()),
            ];
            let near = (-outside[0].hypot(outside[1]) / screen.px_per_degree).exp();
            [
                degrees(outside[0]),
                degrees(outside[1]),
                near,
                near * recency(Some(idle_ms)),
                degrees(at.y - area.centre().y),
            ]
        };
        features.extend(pointer.map_or([0.0; 5], beside));
    }
    let holds = |at: Option<Point>| f32::from(at.is_some_and(|at| area.contains(at)));
    features.extend([
        holds(moment.click),
        holds(moment.future.and_then(|future| future.click)),
    ]);
    features
}

/// The features that all anchors share, which describe what the person has been doing.
fn context(moment: &Moment, screen: Screen) -> Vec<f32> {
    let degrees = |px: f32| squash(px / screen.px_per_degree);
    let future = moment.future.unwrap_or_default();
    let mut context = Vec::with_capacity(CONTEXT_FEATURES);
    let has_text_area = moment
        .boxes
        .iter()
        .any(|shown| shown.group == Group::Content);
    context.extend(
        [
            moment.elapsed_ms.is_none(),
            moment.future.is_some(),
            future.is_coarse,
            has_text_area,
        ]
        .map(f32::from),
    );
    context.push(2.0 * recency(moment.elapsed_ms));
    for pointer in [moment.caret, moment.mouse] {
        let describe = |Pointer {
                            at,
                            earlier: [lately, before],
                            idle_ms,
                            busy: [short, middle, long],
                        }| {
            let [x, y] = share(at, screen);
            let fresh = (-idle_ms / 400.0).exp() as f32;
            let [lately_dx, lately_dy, before_dx, before_dy] = [
                at.x - lately.x,
                at.y - lately.y,
                at.x - before.x,
                at.y - before.y,
            ]
            .map(degrees);
            [
                1.0,
                2.0 * recency(Some(idle_ms)),
                fresh,
                short,
                middle,
                long,
                x,
                y,
                lately_dx,
                lately_dy,
                before_dx,
                before_dy,
            ]
        };
        context.extend(pointer.map_or([0.0; 12], describe));
    }
    context.extend(
        [moment.keys, moment.clicks, moment.scrolls]
            .into_iter()
            .chain(future.activity)
            .flat_map(activity),
    );
    let [now_px, lately_px, before_px] = moment.scroll_px;
    context.extend([
        degrees(now_px),
        degrees(now_px - lately_px),
        degrees(now_px - before_px),
        future.share_done,
    ]);
    for (now, then) in [
        (moment.caret.map(|caret| caret.at), future.caret),
        (moment.mouse.map(|mouse| mouse.at), future.mouse[1]),
    ] {
        context.extend(now.zip(then).map_or([0.0; 2], |(now, then)| {
            [degrees(then.x - now.x), degrees(then.y - now.y)]
        }));
    }
    context
}
