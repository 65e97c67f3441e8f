//! Decodes a picture's file outside the browser.

use std::convert::Infallible;
use std::io::Cursor;
use std::ops::Range;

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageReader, ImageResult, RgbImage, RgbaImage,
};
use tapsight_data::ReadError;
use tapsight_data::picture::Size;
use tapsight_data::picture::file::{self, DAMAGED};
use tapsight_data::picture::viewing::Page;

use super::raster::Raster;

/// A picture at its file's own size, turned upright if its file says that it lies on its side.
pub struct Decoded(DynamicImage);

fn decoder(bytes: &[u8]) -> ImageResult<impl ImageDecoder> {
    ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()?
        .into_decoder()
}

fn damaged(cause: ImageError) -> ReadError {
    ReadError::File(format!("{DAMAGED} ({cause})"))
}

impl Decoded {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        file::inspect(bytes)?;
        let mut decoder = decoder(bytes).map_err(damaged)?;
        let orientation = decoder.orientation().map_err(damaged)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        Ok(Self(image))
    }

    /// The size that a file's picture would have, without decoding it.
    pub fn upright_size(bytes: &[u8]) -> Result<Size, ReadError> {
        use image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let size = file::inspect(bytes)?.size;
        let orientation = decoder(bytes).and_then(|mut decoder| decoder.orientation());
        Ok(match orientation.map_err(damaged)? {
            Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH => Size {
                width: size.height,
                height: size.width,
            },
            _ => size,
        })
    }

    /// The ICC profile that says what a file's colours mean, if it has one for red, green and blue.
    pub fn colour_profile(bytes: &[u8]) -> Option<Vec<u8>> {
        let profile = decoder(bytes).ok()?.icc_profile().ok()??;
        (profile.get(16..20)? == b"RGB ").then_some(profile)
    }

    /// The picture as it looks on a white page.
    pub fn on_white(self) -> RgbImage {
        if !self.0.has_alpha() {
            return self.0.into_rgb8();
        }
        let mut white = RgbaImage::from_pixel(self.0.width(), self.0.height(), [u8::MAX; 4].into());
        image::imageops::overlay(&mut white, &self.0, 0, 0);
        DynamicImage::from(white).into_rgb8()
    }

    pub fn size(&self) -> Size {
        Size {
            width: self.0.width() as usize,
            height: self.0.height() as usize,
        }
    }

    /// The picture as the models see it, if it is viewed as `page`.
    pub fn raster(&self, page: Page) -> Raster {
        self.scaled(Raster::size_for(page))
    }

    /// The picture at another size, on white.
    pub fn scaled(&self, size: Size) -> Raster {
        let read_rows = |rows: Range<usize>| {
            let strip = self
                .0
                .crop_imm(0, rows.start as u32, self.0.width(), rows.len() as u32);
            Ok::<_, Infallible>(strip.into_rgba8().into_raw())
        };
        let Ok(raster) = Raster::scaled(self.size(), size, read_rows);
        raster
    }
}
