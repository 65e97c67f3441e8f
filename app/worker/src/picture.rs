//! Has the browser decode a picture, and predicts it.

use std::ops::Range;

use js_sys::{Array, Object, Reflect, Uint8Array};
use ndarray::s;
use tapsight_data::attention::{Mode, levels};
use tapsight_data::picture::viewing::Page;
use tapsight_data::picture::{Size, file};
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::attention::{analysis, array};
use tapsight_predict::picture::elements;
use tapsight_predict::picture::network::PictureModel;
use tapsight_predict::picture::raster::Raster;
use tapsight_protocol::{Answer, Map};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ColorSpaceConversion, ImageBitmap, ImageBitmapOptions, OffscreenCanvas,
    OffscreenCanvasRenderingContext2d, WorkerGlobalScope,
};

/// How many of the likeliest looks are numbered, and how many degrees apart they must lie.
const FIRST_LOOKS: usize = 5;
const DEGREES_APART: f32 = 3.0;

async fn decode(file: &[u8]) -> Result<ImageBitmap, JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(file)))?;
    // The command line does not apply colour profiles either.
    let options = ImageBitmapOptions::new();
    options.set_color_space_conversion(ColorSpaceConversion::None);
    let scope: WorkerGlobalScope = js_sys::global().unchecked_into();
    let decoding = scope.create_image_bitmap_with_blob_and_image_bitmap_options(&blob, &options)?;
    Ok(JsFuture::from(decoding).await?.unchecked_into())
}

/// Scales a picture, reading it through a canvas a few rows at a time.
fn scale(bitmap: &ImageBitmap, to: Size) -> Result<Raster, JsValue> {
    let canvas = OffscreenCanvas::new(bitmap.width(), 1)?;
    let options = Object::new();
    Reflect::set(&options, &"willReadFrequently".into(), &true.into())?;
    let context = canvas.get_context_with_context_options("2d", &options)?;
    let context: OffscreenCanvasRenderingContext2d = context.ok_or(JsValue::NULL)?.unchecked_into();
    let read_rows = |rows: Range<usize>| {
        // Setting the height also clears the canvas.
        canvas.set_height(rows.len() as u32);
        context.draw_image_with_image_bitmap(bitmap, 0.0, -(rows.start as f64))?;
        let pixels = context.get_image_data(0.0, 0.0, bitmap.width().into(), rows.len() as f64)?;
        Ok(pixels.data().0)
    };
    let from = Size {
        width: bitmap.width() as usize,
        height: bitmap.height() as usize,
    };
    Raster::scaled(from, to, read_rows)
}

pub async fn glance(
    model: &mut PictureModel,
    file: &[u8],
    page: Page,
) -> Result<Answer, Box<dyn std::error::Error>> {
    const UNREADABLE: &str = "This browser could not read the picture.";
    file::inspect(file)?;
    let bitmap = decode(file).await.map_err(|_| UNREADABLE)?;
    let raster = scale(&bitmap, Raster::size_for(page));
    bitmap.close();
    let raster = raster.map_err(|_| UNREADABLE)?;
    let cells = model.glance(&raster, page)?;

    let first_screen = array(&cells).slice_move(s![..Grid::new(page.screen).rows, ..]);
    let apart_px = DEGREES_APART * page.screen.px_per_degree;
    let first_looks = analysis::peaks(first_screen, FIRST_LOOKS, apart_px);
    let elements = elements::find(&raster, page, &cells);
    // On a shared colour scale, each screen of a long page counts as much as a short page does.
    let screens = page.height / page.screen.height;
    let map = Map {
        mode: Mode::Layout,
        columns: cells.columns,
        levels: levels(&cells.values),
        range: cells.range().map(|value| value * screens),
        top_px: 0.0,
        caution: None,
        shares: Vec::new(),
        peak: analysis::peak(first_screen),
        mouse: None,
        caret: None,
        cells,
    };
    Ok(Answer::Glance {
        map,
        elements,
        first_looks,
    })
}
