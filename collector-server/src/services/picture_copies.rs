//! Makes the copies of a study's picture that screens of different sizes get. A copy is upright and
//! still, and has none of the file's other data, such as where a photograph was taken.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageResult};
use rayon::prelude::*;
use tapsight_data::picture::Size;
use tapsight_predict::picture::decode::Decoded;
use tapsight_predict::picture::raster::Raster;

/// A picture gets a copy at each of these widths that is clearly below its own, and one at its own.
const WIDTHS: [usize; 4] = [800, 1300, 1920, 2600];
const JPEG_QUALITY: u8 = 85;
/// A lossless copy is used if it has at most this many bytes, or no more than the JPEG.
const SMALL_BYTES: usize = 300_000;

fn write(
    mut encoder: impl ImageEncoder,
    raster: &Raster,
    profile: Option<&Vec<u8>>,
) -> ImageResult<()> {
    if let Some(profile) = profile {
        encoder
            .set_icc_profile(profile.clone())
            .map_err(image::ImageError::Unsupported)?;
    }
    let Size { width, height } = raster.size;
    encoder.write_image(
        raster.pixels.as_flattened(),
        width as u32,
        height as u32,
        ExtendedColorType::Rgb8,
    )
}

fn encode(raster: &Raster, profile: Option<&Vec<u8>>) -> ImageResult<Vec<u8>> {
    let mut lossless = Vec::new();
    // WebP cannot hold a very long page.
    let has_lossless = write(WebPEncoder::new_lossless(&mut lossless), raster, profile).is_ok();
    if has_lossless && lossless.len() <= SMALL_BYTES {
        return Ok(lossless);
    }
    let mut jpeg = Vec::new();
    write(
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY),
        raster,
        profile,
    )?;
    Ok(if has_lossless && lossless.len() <= jpeg.len() {
        lossless
    } else {
        jpeg
    })
}

/// Returns each copy's width and its file. `picture` was decoded from `file`.
pub fn make(picture: &Decoded, file: &[u8]) -> ImageResult<Vec<(usize, Vec<u8>)>> {
    let own = picture.size();
    let profile = Decoded::colour_profile(file);
    let mut widths = Vec::from_iter(
        WIDTHS
            .into_iter()
            .filter(|&width| 10 * width < 9 * own.width),
    );
    widths.push(own.width);
    let copy = |width: usize| {
        let height = (own.height * width).div_ceil(own.width);
        Ok((
            width,
            encode(&picture.scaled(Size { width, height }), profile.as_ref())?,
        ))
    };
    widths.into_par_iter().map(copy).collect()
}
