//! What a person has been doing at one moment. Every look-up is a binary search, so its cost does
//! not grow with the task.

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::GroupBox;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::latest;

/// Events are counted over these spans.
pub const SPANS_MS: [f64; 3] = [500.0, 2000.0, 10_000.0];
/// If more boxes than this are visible, the smallest are left out.
const MAX_BOXES: usize = 200;
/// The same for the elements that were found in a picture.
const MAX_FOUND: usize = 80;

/// How long ago something last happened, or how soon it next will, and how often within each span.
#[derive(Debug, Clone, Copy, Default)]
pub struct Activity {
    pub gap_ms: Option<f64>,
    pub counts: [f32; SPANS_MS.len()],
}

impl Activity {
    fn before<T>(track: &[T], t_ms: f64, time_of: impl Fn(&T) -> f64) -> Self {
        let count_by = |t_ms| track.partition_point(|entry| time_of(entry) <= t_ms);
        let past = count_by(t_ms);
        Self {
            gap_ms: track[..past].last().map(|last| t_ms - time_of(last)),
            counts: SPANS_MS.map(|span| (past - count_by(t_ms - span)) as f32),
        }
    }

    fn after<T>(track: &[T], t_ms: f64, time_of: impl Fn(&T) -> f64) -> Self {
        let count_by = |t_ms| track.partition_point(|entry| time_of(entry) <= t_ms);
        let past = count_by(t_ms);
        Self {
            gap_ms: track.get(past).map(|next| time_of(next) - t_ms),
            counts: SPANS_MS.map(|span| (count_by(t_ms + span) - past) as f32),
        }
    }
}

/// The position and recent movement of the mouse or the caret.
#[derive(Debug, Clone, Copy)]
pub struct Pointer {
    pub at: Point,
    /// The positions 300 ms ago and 2 s ago.
    pub earlier: [Point; 2],
    /// The time since the pointer last moved.
    pub idle_ms: f64,
    /// For each of [`SPANS_MS`], the share of its eight equal steps in which the pointer moved.
    /// Unlike a count of events, this does not depend on how often a device reports.
    pub busy: [f32; SPANS_MS.len()],
}

impl Pointer {
    fn new(at: impl Fn(f64) -> Option<Point>, t_ms: f64, moved_ms: Option<f64>) -> Option<Self> {
        let now = at(t_ms)?;
        let busy = SPANS_MS.map(|span| {
            let places: [_; 9] = std::array::from_fn(|step| at(t_ms - span * step as f64 / 8.0));
            places
                .array_windows()
                .filter(|[later, earlier]| later != earlier)
                .count() as f32
                / 8.0
        });
        Some(Self {
            at: now,
            earlier: [300.0, 2000.0].map(|ago| at(t_ms - ago).unwrap_or(now)),
            idle_ms: t_ms - moved_ms?,
            busy,
        })
    }
}

/// What happens after the moment, which only offline mode may know.
#[derive(Debug, Clone, Copy, Default)]
pub struct Future {
    /// Where the mouse will be in 500 ms and in 2 s.
    pub mouse: [Option<Point>; 2],
    /// Where the caret will be in 2 s.
    pub caret: Option<Point>,
    pub click: Option<Point>,
    /// The coming key presses, mouse moves, clicks and scrolling, in that order.
    pub activity: [Activity; 4],
    /// The share of the task's duration that has passed.
    pub share_done: f32,
    /// Whether the input is stamped in whole seconds.
    pub is_coarse: bool,
}

/// An element that was found in the page's picture, at its place on the screen.
#[derive(Debug, Clone, Copy)]
pub struct Found {
    pub shown: GroupBox,
    /// How strongly it draws the eye at first glance, where 1 is the page's mean.
    pub draw: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Moment {
    /// The time since the task began, or `None` for a design that nobody has used.
    pub elapsed_ms: Option<f64>,
    /// The boxes that the recording gives.
    pub boxes: Vec<GroupBox>,
    pub found: Vec<Found>,
    pub mouse: Option<Pointer>,
    pub caret: Option<Pointer>,
    pub click: Option<Point>,
    pub keys: Activity,
    pub clicks: Activity,
    pub scrolls: Activity,
    /// How far the page is scrolled now, 300 ms ago and 2 s ago.
    pub scroll_px: [f32; 3],
    pub future: Option<Future>,
}

/// Keeps the `most` largest of the items whose box is on the screen.
fn visible<T>(
    recording: &Recording,
    items: impl Iterator<Item = T>,
    most: usize,
    area_of: impl Fn(&T) -> ScreenBox,
) -> Vec<T> {
    let is_on_screen = |item: &T| {
        area_of(item)
            .intersection(recording.screen.area())
            .is_some()
    };
    let mut items = Vec::from_iter(items.filter(is_on_screen));
    if items.len() > most {
        items.sort_by(|a, b| area_of(b).square_px().total_cmp(&area_of(a).square_px()));
        items.truncate(most);
    }
    items
}

/// The visible ones among `boxes`, unless they only stand in for boxes that the recording lacks.
fn given(recording: &Recording, boxes: impl Iterator<Item = GroupBox>) -> Vec<GroupBox> {
    if recording.regions.is_empty() {
        return Vec::new();
    }
    visible(recording, boxes, MAX_BOXES, |shown| shown.area)
}

fn found(recording: &Recording, scroll_px: f32) -> Vec<Found> {
    let on_screen = recording.elements.iter().map(|element| Found {
        shown: GroupBox::new(element.kind.group(), element.area.on_screen(scroll_px)),
        draw: element.draw,
    });
    visible(recording, on_screen, MAX_FOUND, |found| found.shown.area)
}

impl Moment {
    /// The same moment for a model that knows only given boxes. The found elements stand in for
    /// those if there are none.
    pub fn with_given_boxes_only(mut self) -> Self {
        let found = std::mem::take(&mut self.found);
        if self.boxes.is_empty() {
            self.boxes = found.into_iter().map(|found| found.shown).collect();
        }
        self
    }
    /// The moment for layout mode, which has only the boxes as they were designed.
    pub fn unused(recording: &Recording) -> Self {
        Self {
            boxes: given(recording, recording.boxes_as_designed()),
            found: found(recording, 0.0),
            ..Self::default()
        }
    }

    /// The moment for online mode. This reads neither the task's duration nor anything after
    /// `t_ms`.
    pub fn past(recording: &Recording, t_ms: f64) -> Self {
        let moved_ms =
            latest(&recording.mouse, t_ms, |sample| sample.t_ms).map(|sample| sample.t_ms);
        let typed_ms =
            latest(&recording.caret, t_ms, |sample| sample.t_ms).map(|sample| sample.t_ms);
        Self {
            elapsed_ms: Some(t_ms),
            boxes: given(recording, recording.boxes_at(t_ms)),
            found: found(recording, recording.scroll_at(t_ms)),
            mouse: Pointer::new(|t_ms| recording.mouse_at(t_ms), t_ms, moved_ms),
            caret: Pointer::new(|t_ms| recording.caret_at(t_ms), t_ms, typed_ms),
            click: latest(&recording.clicks, t_ms, |click| click.t_ms).map(|click| click.at),
            keys: Activity::before(&recording.keys, t_ms, |&t_ms| t_ms),
            clicks: Activity::before(&recording.clicks, t_ms, |click| click.t_ms),
            scrolls: Activity::before(&recording.scroll, t_ms, |sample| sample.t_ms),
            scroll_px: [0.0, 300.0, 2000.0].map(|ago| recording.scroll_at(t_ms - ago)),
            future: None,
        }
    }

    /// The moment for offline mode, which also knows what follows `t_ms`.
    pub fn around(recording: &Recording, t_ms: f64) -> Self {
        let next_click = recording
            .clicks
            .get(recording.clicks.partition_point(|click| click.t_ms <= t_ms));
        let future = Future {
            mouse: [500.0, 2000.0].map(|ahead| recording.mouse_at(t_ms + ahead)),
            caret: recording.caret_at(t_ms + 2000.0),
            click: next_click.map(|click| click.at),
            activity: [
                Activity::after(&recording.keys, t_ms, |&t_ms| t_ms),
                Activity::after(&recording.mouse, t_ms, |sample| sample.t_ms),
                Activity::after(&recording.clicks, t_ms, |click| click.t_ms),
                Activity::after(&recording.scroll, t_ms, |sample| sample.t_ms),
            ],
            share_done: (t_ms / recording.duration_ms.max(1.0)) as f32,
            is_coarse: recording.has_coarse_clock(),
        };
        Self {
            future: Some(future),
            ..Self::past(recording, t_ms)
        }
    }
}
