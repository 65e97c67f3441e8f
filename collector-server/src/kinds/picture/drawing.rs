//! Draws clicks and maps on a study's pictures, as SVG in the files' own pixels.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{Markup, html};
use tapsight_data::attention::{CELL_PX, Cells, HEATMAP_OPACITY, heat_colour, levels};
use tapsight_data::geometry::Point;
use tapsight_study::kinds::picture::plan::Task;
use tapsight_study::session::image::Image;

/// A map is drawn from at most this many columns, which the browser smooths.
const MOST_COLUMNS: usize = 120;
/// A click map shows at most this many clicks.
pub const MOST_CLICKS: usize = 1000;

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Defines each picture once, under its ID, however often it is drawn. Each comes with its address.
pub fn definitions(images: &[(Image, String)]) -> Markup {
    html! {
        svg.definitions aria-hidden="true" {
            defs {
                @for (image, address) in images {
                    image id={ "picture-" (image.id) } width=(image.width) height=(image.height) preserveAspectRatio="none" href=(address) {}
                }
            }
        }
    }
}

/// A PNG file of these levels, in the heatmap's colours.
fn coloured_png(levels: &[u8], columns: usize) -> Result<Vec<u8>, png::EncodingError> {
    let colours = Vec::from_iter((0..=255).map(|level| heat_colour(f64::from(level) / 255.0)));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns as u32, (levels.len() / columns) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Vec::from_iter(
        colours
            .iter()
            .flat_map(|&[red, green, blue, _]| [red, green, blue]),
    ));
    encoder.set_trns(Vec::from_iter(colours.iter().map(|&[.., alpha]| alpha)));
    encoder.write_header()?.write_image_data(levels)?;
    Ok(file)
}

pub fn heatmap(map: &Cells) -> Markup {
    let step = map.columns.div_ceil(MOST_COLUMNS).max(1);
    let kept_rows = map.values.chunks(map.columns.max(1)).step_by(step);
    let values = Vec::from_iter(kept_rows.flat_map(|row| row.iter().copied().step_by(step)));
    let columns = map.columns.div_ceil(step);
    let Ok(file) = coloured_png(&levels(&values), columns.max(1)) else {
        return Markup::default();
    };
    let cell_px = CELL_PX * step as f32;
    // Each kept value stays centred on the cell that it came from.
    let corner_px = (CELL_PX - cell_px) / 2.0;
    html! {
        image x=(corner_px) y=(corner_px) width=(columns as f32 * cell_px) height=(map.rows().div_ceil(step) as f32 * cell_px)
            preserveAspectRatio="none" opacity=(HEATMAP_OPACITY) href=(data_address("image/png", &file)) {}
    }
}

/// A dot for each click. A miss is a diamond, so that it differs in more than colour.
pub fn clicks(task: &Task, places: &[Point]) -> Markup {
    let radius = (task.image.width as f32 / 110.0)
        .max(5.0 * task.density)
        .round();
    html! {
        @for &at in places.iter().take(MOST_CLICKS) {
            @if task.is_hit(at) == Some(false) {
                path.miss data-click d=(format!("M{} {}l{radius} {radius}-{radius} {radius}-{radius}-{radius}z", at.x, at.y - radius)) {}
            } @else {
                circle data-click cx=(at.x) cy=(at.y) r=(radius) {}
            }
        }
    }
}

/// A picture with `layer` on it, and its areas outlined. `hook` says what the layer shows.
pub fn figure(task: &Task, hook: &str, caption: &str, layer: Markup) -> Markup {
    let image = &task.image;
    let natural_px = image.width as f32 / task.density;
    html! {
        figure data-map=(hook) style={ "max-width: " (natural_px.round()) "px" } {
            figcaption { (caption) }
            div {
                svg viewBox={ "0 0 " (image.width) " " (image.height) } role="img" aria-label=(caption) {
                    use href={ "#picture-" (image.id) } {}
                    (layer)
                    @for area in &task.areas {
                        rect.target[area.target] x=(area.place.x) y=(area.place.y) width=(area.place.width) height=(area.place.height) {
                            title { (area.name) }
                        }
                    }
                }
            }
        }
    }
}
