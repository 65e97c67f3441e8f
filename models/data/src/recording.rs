//! A recording: one person doing one task on one interface.

use serde::{Deserialize, Serialize};

use crate::ReadError;
use crate::format::Format;
use crate::geometry::{PageBox, Point};
use crate::group::{Group, GroupBox};
use crate::picture::element::{Element, MAX_ELEMENTS, PagePicture};
pub use crate::screen::Screen;
use crate::tracks::{CaretSample, Fixation, FocusSample, MouseSample, ScrollSample, latest};

pub const FORMAT: Format = Format {
    kind: "recording",
    version: 1,
};
/// The longest side that a screen may have, which is enough for an 8K display.
pub const MAX_SCREEN_PX: f32 = 8192.0;
pub const MAX_REGIONS: usize = 10_000;

/// A box of the interface, and the span of time in which it is shown. Without `from_ms` it is there
/// from the start, and without `until_ms` it stays to the end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub group: Group,
    #[serde(rename = "box")]
    pub area: PageBox,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until_ms: Option<f64>,
}

impl Region {
    pub fn shown_at(&self, t_ms: f64) -> bool {
        self.from_ms.is_none_or(|from| from <= t_ms)
            && self.until_ms.is_none_or(|until| t_ms < until)
    }
}

/// One person doing one task. Each track (`scroll`, `mouse` and so on) is in order of time, and its
/// positions are relative to the screen rather than the page.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Recording {
    pub format: String,
    pub id: String,
    #[serde(default)]
    pub participant: String,
    pub duration_ms: f64,
    pub screen: Screen,
    #[serde(default)]
    pub simulated: bool,
    #[serde(default)]
    pub regions: Vec<Region>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<PagePicture>,
    /// What was found in the picture. Whoever reads a recording's file fills these in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<Element>,
    #[serde(default)]
    pub scroll: Vec<ScrollSample>,
    #[serde(default)]
    pub mouse: Vec<MouseSample>,
    #[serde(default)]
    pub caret: Vec<CaretSample>,
    #[serde(default)]
    pub focus: Vec<FocusSample>,
    /// The time of each key press.
    #[serde(default)]
    pub keys: Vec<f64>,
    #[serde(default)]
    pub clicks: Vec<MouseSample>,
    #[serde(default)]
    pub fixations: Vec<Fixation>,
}

impl Recording {
    pub fn new(id: String, participant: String, screen: Screen) -> Self {
        Self {
            format: FORMAT.to_string(),
            id,
            participant,
            screen,
            ..Self::default()
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let recording: Self = FORMAT.read_json(bytes)?;
        recording.check().map_err(ReadError::File)?;
        Ok(recording)
    }

    /// A recording with only a layout and no input, for a design that nobody has used yet.
    pub fn of_boxes(screen: Screen, boxes: impl IntoIterator<Item = GroupBox>) -> Self {
        let region = |GroupBox { group, area }| Region {
            group,
            area: PageBox::from_screen(area, 0.0),
            from_ms: None,
            until_ms: None,
        };
        Self {
            regions: boxes.into_iter().map(region).collect(),
            ..Self::new("design".into(), String::new(), screen)
        }
    }

    pub fn mouse_at(&self, t_ms: f64) -> Option<Point> {
        latest(&self.mouse, t_ms, |sample| sample.t_ms).map(|sample| sample.at)
    }

    pub fn caret_at(&self, t_ms: f64) -> Option<Point> {
        latest(&self.caret, t_ms, |sample| sample.t_ms)?.at
    }

    /// Where the person was looking, or `None` if the tracker has no data for that moment. A
    /// fixation still counts during the saccade or blink that follows it.
    pub fn gaze_at(&self, t_ms: f64) -> Option<Point> {
        const BLINK_MS: f64 = 300.0;
        let fixation = latest(&self.fixations, t_ms, |fixation| fixation.start_ms)?;
        (t_ms <= fixation.end_ms() + BLINK_MS).then_some(fixation.at)
    }

    /// Whether the recording has both a moving mouse and a caret.
    pub fn has_both_inputs(&self) -> bool {
        self.mouse.len() > self.clicks.len() && self.caret.iter().any(|sample| sample.at.is_some())
    }

    pub fn scroll_at(&self, t_ms: f64) -> f32 {
        latest(&self.scroll, t_ms, |sample| sample.t_ms).map_or(0.0, |sample| sample.top_px)
    }

    /// Whether the input is stamped in whole seconds, which is too coarse to say what happened at a
    /// given moment. This is judged by whether over two thirds of the first 32 times are whole
    /// seconds.
    pub fn has_coarse_clock(&self) -> bool {
        let mouse = self.mouse.iter().map(|sample| sample.t_ms);
        let caret = self.caret.iter().map(|sample| sample.t_ms);
        let first_ms = mouse.chain(caret).chain(self.keys.iter().copied()).take(32);
        3 * first_ms.clone().filter(|t_ms| t_ms % 1000.0 == 0.0).count() > 2 * first_ms.count()
    }

    /// The boxes before anyone has scrolled or opened anything.
    pub fn boxes_as_designed(&self) -> impl Iterator<Item = GroupBox> {
        self.regions
            .iter()
            .filter(|region| region.shown_at(0.0))
            .map(|region| GroupBox::new(region.group, region.area.on_screen(0.0)))
            .chain(self.found_in_place_of_regions(0.0))
    }

    /// The boxes that exist at `t_ms`, each at its place on the screen at that time.
    pub fn boxes_at(&self, t_ms: f64) -> impl Iterator<Item = GroupBox> {
        let scroll_px = self.scroll_at(t_ms);
        let shown = self
            .regions
            .iter()
            .filter(move |region| region.shown_at(t_ms));
        shown
            .map(move |region| GroupBox::new(region.group, region.area.on_screen(scroll_px)))
            .chain(self.found_in_place_of_regions(scroll_px))
    }

    /// The elements of the picture, which stand in for the boxes of a recording that has none.
    fn found_in_place_of_regions(&self, scroll_px: f32) -> impl Iterator<Item = GroupBox> {
        let found = match self.regions.is_empty() {
            true => self.elements.as_slice(),
            false => &[],
        };
        found
            .iter()
            .map(move |found| GroupBox::new(found.kind.group(), found.area.on_screen(scroll_px)))
    }

    /// Returns a copy that keeps at most `most` of the mouse's samples, evenly spaced.
    pub fn with_fewer_moves(&self, most: usize) -> Self {
        let stride = self.mouse.len().div_ceil(most).max(1);
        Self {
            mouse: self.mouse.iter().copied().step_by(stride).collect(),
            format: self.format.clone(),
            id: self.id.clone(),
            participant: self.participant.clone(),
            regions: self.regions.clone(),
            picture: self.picture.clone(),
            elements: self.elements.clone(),
            scroll: self.scroll.clone(),
            caret: self.caret.clone(),
            focus: self.focus.clone(),
            keys: self.keys.clone(),
            clicks: self.clicks.clone(),
            fixations: self.fixations.clone(),
            ..*self
        }
    }

    /// Continues this recording with `later`. The tracks and the elements are appended, while the
    /// duration, the screen and the regions are replaced.
    pub fn append(&mut self, later: Self) {
        self.duration_ms = later.duration_ms;
        self.screen = later.screen;
        self.regions = later.regions;
        self.elements.extend(later.elements);
        self.scroll.extend(later.scroll);
        self.mouse.extend(later.mouse);
        self.caret.extend(later.caret);
        self.focus.extend(later.focus);
        self.keys.extend(later.keys);
        self.clicks.extend(later.clicks);
        self.fixations.extend(later.fixations);
    }

    /// Runs [`Self::check`], and also refuses a duration or a position that is too large to be
    /// real, since a faulty page can log any number.
    pub fn check_plausible(&self) -> Result<(), String> {
        const YEAR_MS: f64 = 365.0 * 86_400_000.0;
        const FAR_PX: f32 = 1e6;
        self.check()?;
        if !(0.0..YEAR_MS).contains(&self.duration_ms) {
            return Err("it lasts over a year".into());
        }
        let pointer = self
            .mouse
            .iter()
            .chain(&self.clicks)
            .map(|sample| sample.at);
        let caret = self.caret.iter().filter_map(|sample| sample.at);
        let boxes = self
            .regions
            .iter()
            .flat_map(|region| <[f32; 4]>::from(region.area.on_screen(0.0)));
        if pointer
            .chain(caret)
            .flat_map(<[f32; 2]>::from)
            .chain(boxes)
            .any(|px| px.abs() > FAR_PX)
        {
            return Err("it has a place over a million pixels away".into());
        }
        Ok(())
    }

    /// Checks that the id can name a file, that the sizes are in range, and that every track is in
    /// order of time.
    pub fn check(&self) -> Result<(), String> {
        let is_forbidden =
            |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
        if self.id.is_empty() || self.id.len() > 200 || self.id.contains(is_forbidden) {
            return Err(format!("id is {:?}, which cannot name a file", self.id));
        }
        let Screen {
            width,
            height,
            px_per_degree,
        } = self.screen;
        if ![width, height]
            .iter()
            .all(|side| (16.0..=MAX_SCREEN_PX).contains(side))
        {
            return Err(format!(
                "screen is {width} x {height}; each side must be from 16 to {MAX_SCREEN_PX} px"
            ));
        }
        if !(4.0..=1000.0).contains(&px_per_degree) {
            return Err(format!(
                "screen.px_per_degree is {px_per_degree}; expected 4 to 1000"
            ));
        }
        if self.duration_ms < 0.0 {
            return Err(format!(
                "duration_ms is {}; it cannot be negative",
                self.duration_ms
            ));
        }
        if self.regions.len() > MAX_REGIONS {
            return Err(format!(
                "regions has {} boxes; the limit is {MAX_REGIONS}",
                self.regions.len()
            ));
        }
        for (index, region) in self.regions.iter().enumerate() {
            let area = region.area.on_screen(0.0);
            if area.width < 0.0 || area.height < 0.0 || !(area.right() + area.bottom()).is_finite()
            {
                return Err(format!(
                    "regions[{index}]: a box is [x, y, width, height], with no negative size"
                ));
            }
        }
        self.check_picture()?;
        check_order("scroll", self.scroll.iter().map(|sample| sample.t_ms))?;
        check_order("mouse", self.mouse.iter().map(|sample| sample.t_ms))?;
        check_order("caret", self.caret.iter().map(|sample| sample.t_ms))?;
        check_order("focus", self.focus.iter().map(|sample| sample.t_ms))?;
        check_order("keys", self.keys.iter().copied())?;
        check_order("clicks", self.clicks.iter().map(|sample| sample.t_ms))?;
        check_order(
            "fixations",
            self.fixations.iter().map(|fixation| fixation.start_ms),
        )
    }
    fn check_picture(&self) -> Result<(), String> {
        const LONGEST_PX: f32 = 100_000.0;
        if self.elements.len() > MAX_ELEMENTS {
            return Err(format!("elements may have at most {MAX_ELEMENTS} entries"));
        }
        let Some(picture) = &self.picture else {
            return Ok(());
        };
        let area = picture.area.on_screen(0.0);
        let fits = (16.0..=MAX_SCREEN_PX).contains(&area.width)
            && (16.0..=LONGEST_PX).contains(&area.height)
            && area.x.abs().max(area.y.abs()) <= LONGEST_PX;
        if !fits {
            return Err(format!(
                "picture.box is [x, y, width, height], from 16 x 16 to {MAX_SCREEN_PX} x \
                 {LONGEST_PX} px"
            ));
        }
        Ok(())
    }
}

fn check_order(track: &str, times_ms: impl Iterator<Item = f64> + Clone) -> Result<(), String> {
    match times_ms
        .clone()
        .zip(times_ms.skip(1))
        .enumerate()
        .find(|(_, (before, after))| after < before)
    {
        Some((index, (before, after))) => Err(format!(
            "{track}[{}] is at {after} ms, after one at {before} ms; times must ascend",
            index + 1
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(extra: &str) -> Result<Recording, ReadError> {
        let head =
            r#""format":"recording/1","duration_ms":9000,"screen":{"width":800,"height":600}"#;
        Recording::read(format!("{{{head},{extra}}}").as_bytes())
    }

    #[test]
    fn boxes_follow_the_scroll_and_their_own_times() {
        let recording = read(
            r#""id":"r","scroll":[[100,30]],"caret":[[5,1,2],[9,null,null]],
            "regions":[{"group":"G2","box":[0,50,10,10]},{"group":"G8","box":[0,0,5,5],"from_ms":10,"until_ms":20}]"#,
        )
        .unwrap();
        assert_eq!(recording.boxes_at(15.0).count(), 2);
        assert_eq!(
            recording.boxes_at(100.0).collect::<Vec<_>>(),
            [GroupBox::new(Group::Content, [0.0, 20.0, 10.0, 10.0])]
        );
        let carets = [0.0, 5.0, 9.0].map(|t_ms| recording.caret_at(t_ms));
        assert_eq!(carets, [None, Some(Point { x: 1.0, y: 2.0 }), None]);
    }

    #[test]
    fn there_is_no_gaze_where_the_tracker_has_no_data() {
        let recording = read(r#""id":"r","fixations":[[100,200,5,6],[8000,200,7,8]]"#).unwrap();
        let has_gaze = [50.0, 150.0, 400.0, 4000.0, 8100.0, 9000.0]
            .map(|t_ms| recording.gaze_at(t_ms).is_some());
        assert_eq!(has_gaze, [false, true, true, false, true, false]);
    }

    #[test]
    fn faults_are_named_by_place() {
        let error = |extra| read(extra).unwrap_err().to_string();
        assert!(error(r#""id":"r","mouse":[[5,1,1],[4,1,1]]"#).starts_with("mouse[1] is at 4 ms"));
        assert!(error(r#""id":"../r""#).contains("cannot name a file"));
        assert!(
            error(r#""id":"r","regions":[{"group":"G9","box":[0,0,1,1]}]"#)
                .contains("unknown variant `G9`")
        );
    }

    proptest! {
        #[test]
        fn a_written_recording_reads_back(
            steps in prop::collection::vec((0..500u32, -50..2000i16, -50..2000i16), 0..30)
        ) {
            let mut recording = Recording::new("r".into(), "p".into(), Screen::default());
            for (step_ms, x, y) in steps {
                recording.duration_ms += f64::from(step_ms) / 4.0;
                let at = Point { x: f32::from(x) / 10.0, y: y.into() };
                recording.mouse.push(MouseSample { t_ms: recording.duration_ms, at });
            }
            prop_assert_eq!(
                Recording::read(&serde_json::to_vec(&recording).unwrap()).unwrap(),
                recording
            );
        }
    }
}
