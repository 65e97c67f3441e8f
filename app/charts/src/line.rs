//! One line of a chart, and how it is told from the others.

use plotters::style::RGBColor;

/// The first eight are Okabe and Ito's palette, which colour-blind people can tell apart, with grey
/// in place of its black. Lines also differ in their markers.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0, 124, 194),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(128, 128, 128),
    RGBColor(190, 180, 30),
    RGBColor(136, 84, 208),
    RGBColor(150, 100, 70),
];

/// The corners of each marker, in px from its centre: a dot, a square, two triangles, a diamond, a
/// cross and an hourglass.
const MARKERS: [&[(i32, i32)]; 7] = [
    &[
        (-1, -3),
        (1, -3),
        (3, -1),
        (3, 1),
        (1, 3),
        (-1, 3),
        (-3, 1),
        (-3, -1),
    ],
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -5), (4, 3), (-4, 3)],
    &[(0, 5), (4, -3), (-4, -3)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[
        (-4, -4),
        (0, -2),
        (4, -4),
        (2, 0),
        (4, 4),
        (0, 2),
        (-4, 4),
        (-2, 0),
    ],
    &[(-4, -4), (4, -4), (-4, 4), (4, 4)],
];

/// A line of more points than this has no markers, and is not spelled out for screen readers.
const MAX_MARKED_POINTS: usize = 40;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line {
    /// The name in the chart's key. A line with an empty name is left out of the key.
    pub name: String,
    /// Chooses the colour and the marker. No two numbers below 70 give the same pair.
    pub colour: usize,
    pub dashed: bool,
    /// The line breaks at a y that is not a number.
    pub points: Vec<(f32, f32)>,
    /// The shaded interval around the line, as each x with the lower and the upper y.
    pub band: Vec<(f32, [f32; 2])>,
}

impl Line {
    /// A line through `values` at x = 1, 2, 3 and so on.
    pub fn counted(name: String, colour: usize, values: impl IntoIterator<Item = f32>) -> Self {
        Self {
            name,
            colour,
            points: (1u16..).map(f32::from).zip(values).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn rgb(&self) -> RGBColor {
        COLOURS[self.colour % COLOURS.len()]
    }

    pub(crate) fn is_short(&self) -> bool {
        self.points.len() <= MAX_MARKED_POINTS
    }

    /// The corners of the line's marker, if it has one.
    pub(crate) fn marker(&self) -> Option<&'static [(i32, i32)]> {
        (self.is_short() && !self.dashed).then(|| MARKERS[self.colour % MARKERS.len()])
    }

    /// A sample of the line for the chart's key, as an SVG element. It holds none of the user's text.
    pub fn sample(&self) -> String {
        let RGBColor(red, green, blue) = self.rgb();
        let colour = format!("rgb({red} {green} {blue})");
        let dashes = if self.dashed { "6 4" } else { "none" };
        let corners = self
            .marker()
            .unwrap_or_default()
            .iter()
            .map(|(x, y)| format!("{x},{y} "));
        format!(
            "<svg width=\"26\" height=\"12\" viewBox=\"-13 -6 26 12\" aria-hidden=\"true\"><path d=\"M-13 0h26\" stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"/><polygon points=\"{}\" fill=\"{colour}\"/></svg>",
            String::from_iter(corners)
        )
    }

    /// A chart of `lines` in words, for screen readers.
    pub fn in_words(lines: &[Self], x_title: &str, y_title: &str) -> String {
        let describe = |line: &Self| {
            let kind = if line.dashed { ", dashed" } else { "" };
            let values = Vec::from_iter(line.points.iter().map(|(_, y)| format!("{y:.0}")));
            format!("{}{kind}: {}", line.name, values.join(", "))
        };
        let described = Vec::from_iter(lines.iter().filter(|line| line.is_short()).map(describe));
        format!("{y_title} by {x_title}. {}", described.join(". "))
    }
}
