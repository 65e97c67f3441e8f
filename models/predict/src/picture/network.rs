//! Runs the picture model. Its backbone is a pretrained network that describes each place in a
//! picture, and its head turns those descriptions into attention.

use ndarray::{Array2, Array4, ArrayD, Axis};
use tapsight_data::attention::Cells;
use tapsight_data::card::Card;
use tapsight_data::model::{PICTURE_BACKBONE_FILE, PICTURE_CARD_FILE, PICTURE_HEAD_FILE};
use tapsight_data::picture::Size;
use tapsight_data::picture::viewing::Page;

use super::raster::Raster;
use super::screens::{self, Position};
use crate::onnx::Graph;
use crate::onnx::planes::Plane;
use crate::{Error, ModelFiles};

/// The head has one cell for each square of this many pixels a side.
pub const HEAD_CELL: usize = 16;
/// The head learns which places on a screen draw the eye whatever they show, on a grid of this size.
pub const PLACES: Plane = Plane {
    rows: 6,
    columns: 8,
};

/// One of the backbone's outputs.
#[derive(Debug, Clone, Copy)]
pub struct Layer {
    pub name: &'static str,
    pub channels: usize,
    /// Whether it has half as many rows and columns as the head.
    pub is_coarse: bool,
}

/// The backbone's outputs, from those that describe strokes to those that describe whole objects.
pub const LAYERS: [Layer; 5] = [
    Layer {
        name: "strokes",
        channels: 24,
        is_coarse: false,
    },
    Layer {
        name: "textures",
        channels: 96,
        is_coarse: false,
    },
    Layer {
        name: "shapes",
        channels: 48,
        is_coarse: false,
    },
    Layer {
        name: "parts",
        channels: 288,
        is_coarse: false,
    },
    Layer {
        name: "objects",
        channels: 96,
        is_coarse: true,
    },
];

/// The head's grid on a screen of this size.
pub fn head_plane(size: Size) -> Plane {
    Plane {
        rows: size.height / HEAD_CELL,
        columns: size.width / HEAD_CELL,
    }
}

impl Layer {
    /// This layer's grid, if the head's is `head`.
    pub fn plane(self, head: Plane) -> Plane {
        let step = if self.is_coarse { 2 } else { 1 };
        Plane {
            rows: head.rows / step,
            columns: head.columns / step,
        }
    }
}

/// How much each cell of the head's grid belongs to each of [`PLACES`], as `[place, cell]`.
pub fn places(head: Plane, position: Position) -> Array2<f32> {
    let nearness = |place: usize, places: usize, cell: usize, cells: usize| {
        let at = (cell as f32 + 0.5) / cells as f32 * (places - 1) as f32;
        (1.0 - (at - place as f32).abs()).max(0.0)
    };
    Array2::from_shape_fn((PLACES.cells(), head.cells()), |(place, cell)| {
        let column = cell % head.columns;
        let across = nearness(place % PLACES.columns, PLACES.columns, column, head.columns);
        let row = cell / head.columns;
        let down = match position {
            Position::Top => nearness(place / PLACES.columns, PLACES.rows, row, head.rows),
            Position::Scrolled => 1.0 / PLACES.rows as f32,
        };
        across * down
    })
}

pub struct Backbone(Graph);

impl Backbone {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        Graph::load(files, PICTURE_BACKBONE_FILE).map(Self)
    }

    /// The output of each of [`LAYERS`] for one screen, as `[1, channel, row, column]`.
    pub fn describe(&mut self, screen: &Raster) -> Result<[ArrayD<f32>; LAYERS.len()], Error> {
        /// The mean and the standard deviation of red, green and blue in ImageNet, the pictures
        /// that the backbone was trained on.
        const COLOURS: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];
        let mut values = Vec::with_capacity(3 * screen.pixels.len());
        for (channel, (mean, deviation)) in COLOURS.into_iter().enumerate() {
            let levels: [f32; 256] =
                std::array::from_fn(|level| (level as f32 / 255.0 - mean) / deviation);
            values.extend(
                screen
                    .pixels
                    .iter()
                    .map(|pixel| levels[usize::from(pixel[channel])]),
            );
        }
        let picture = Array4::from_shape_vec((1, 3, screen.size.height, screen.size.width), values)
            .expect("a raster has a pixel for each place");
        let shapes = LAYERS.map(|layer| {
            let plane = layer.plane(head_plane(screen.size));
            [1, layer.channels, plane.rows, plane.columns]
        });
        let expected = shapes.each_ref().map(|shape| shape.as_slice());
        self.0.run(&[picture.view().into_dyn()], expected)
    }
}

pub struct PictureModel {
    pub card: Card,
    backbone: Backbone,
    head: Graph,
}

impl PictureModel {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        Ok(Self {
            card: files.card(PICTURE_CARD_FILE)?,
            backbone: Backbone::load(files)?,
            head: Graph::load(files, PICTURE_HEAD_FILE)?,
        })
    }

    /// Predicts where a newcomer looks in their first five seconds on `page`. The map covers the
    /// whole page and sums to 1. `raster` must have the size that [`Raster::size_for`] gives.
    pub fn glance(&mut self, raster: &Raster, page: Page) -> Result<Cells, Error> {
        let maps = screens::split(raster, page).map(|part| self.map(&part.raster, part.position));
        Ok(screens::join(page, &maps.collect::<Result<Vec<_>, _>>()?))
    }

    /// The attention on one screen, on the head's grid. The highest value is 1.
    pub fn map(&mut self, screen: &Raster, position: Position) -> Result<Array2<f32>, Error> {
        const SHAPE: &str = "there is a value for each cell";
        let plane = head_plane(screen.size);
        let layers = self.backbone.describe(screen)?;
        let places = places(plane, position)
            .into_shape_with_order(vec![1, PLACES.cells(), plane.rows, plane.columns])
            .expect(SHAPE);
        let inputs = Vec::from_iter(layers.iter().chain([&places]).map(|input| input.view()));
        let [scores] = self
            .head
            .run(&inputs, [&[1, 1, plane.rows, plane.columns]])?;
        let highest = scores.fold(f32::MIN, |highest, &score| highest.max(score));
        let map = scores.mapv_into(|score| (score - highest).exp());
        Ok(map
            .into_shape_with_order((plane.rows, plane.columns))
            .expect(SHAPE))
    }

    /// Runs the model on a fixed picture, and returns the mean of each row of its map. The card
    /// stores these, so that the model can be verified later.
    pub fn probe(&mut self) -> Result<Vec<f32>, Error> {
        let size = Size {
            width: 128,
            height: 96,
        };
        let pattern = |x: usize, y: usize| [(x * y) as u8, (x / 9 * 70) as u8, (y / 5 * 40) as u8];
        let map = self.map(&Raster::from_fn(size, pattern), Position::Top)?;
        Ok((map.sum_axis(Axis(1)) / map.ncols() as f32).to_vec())
    }

    /// Fails unless the model's output for a known input, and its files' checksums, match its card.
    pub fn verify(&mut self, files: &ModelFiles) -> Result<(), Error> {
        let probe = self.probe()?;
        crate::verify(files, &self.card, PICTURE_CARD_FILE, &probe)
    }
}
