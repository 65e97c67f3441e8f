//! Checks a picture's file before anything decodes it, since a small file can hold a picture that
//! fills all memory.

use imagesize::ImageType;

use super::Size;
use crate::ReadError;

pub const MAX_FILE_BYTES: usize = 64_000_000;
/// This is enough for a page of 2,880 x 22,000 pixels.
pub const MAX_PIXELS: u64 = 64_000_000;
/// Browsers cannot draw a longer side.
pub const MAX_SIDE: usize = 32_000;
pub const MIN_SIDE: usize = 16;

/// The endings of the files that count as pictures in a folder.
pub const ENDINGS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];

pub const DAMAGED: &str = "the picture is damaged or cut short";

/// What a picture's file says about itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Header {
    pub media_type: &'static str,
    pub size: Size,
}

/// Refuses a file that is too large, so that the caller need not read it.
pub fn check_length(bytes: u64) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES as u64 {
        let megabytes = MAX_FILE_BYTES / 1_000_000;
        let cause = format!("a picture's file may have at most {megabytes} MB");
        return Err(ReadError::File(cause));
    }
    Ok(())
}

/// The media type that a file's first bytes show, if that is PNG, JPEG or WebP.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match imagesize::image_type(bytes).ok()? {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Webp => Some("image/webp"),
        _ => None,
    }
}

/// The usual ending of a file of one of those media types.
pub fn ending(media_type: &str) -> &str {
    match media_type.trim_start_matches("image/") {
        "jpeg" => "jpg",
        other => other,
    }
}

/// Accepts a whole PNG, JPEG or WebP file whose size is within the limits.
pub fn inspect(bytes: &[u8]) -> Result<Header, ReadError> {
    check_length(bytes.len() as u64)?;
    let not_a_picture =
        || ReadError::File("this is not a picture in PNG, JPEG or WebP format".into());
    let media_type = media_type(bytes).ok_or_else(not_a_picture)?;
    let is_whole = match ending(media_type) {
        "png" => last(bytes, b"IEND").is_some(),
        "jpg" => jpeg_is_whole(bytes),
        _ => webp_is_whole(bytes),
    };
    let damaged = || ReadError::File(DAMAGED.into());
    let stated = imagesize::blob_size(bytes).map_err(|_| damaged())?;
    let size = Size {
        width: stated.width,
        height: stated.height,
    };
    check_size(size)?;
    if !is_whole {
        return Err(damaged());
    }
    Ok(Header { media_type, size })
}

fn check_size(Size { width, height }: Size) -> Result<(), ReadError> {
    let limit = if width.min(height) < MIN_SIDE {
        format!("each side must have at least {MIN_SIDE}")
    } else if width.max(height) > MAX_SIDE {
        format!("a side may have at most {MAX_SIDE}")
    } else if width as u64 * height as u64 > MAX_PIXELS {
        format!("it may have at most {} million", MAX_PIXELS / 1_000_000)
    } else {
        return Ok(());
    };
    let cause = format!("the picture has {width} x {height} pixels, and {limit}");
    Err(ReadError::File(cause))
}

fn last(bytes: &[u8], marker: &[u8]) -> Option<usize> {
    bytes
        .windows(marker.len())
        .rposition(|window| window == marker)
}

/// Decoders fill the missing part of a JPEG with grey, so its end marker is looked for here.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut position = 2;
    // Each segment before the pixels states its length. One of them may hold a whole thumbnail.
    while let Some(&[0xff, kind, high, low]) = bytes.get(position..position + 4) {
        if [0xff, kind] == START_OF_SCAN {
            break;
        }
        let is_padding = kind == 0xff;
        position += match is_padding {
            true => 1,
            false => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
    }
    last(bytes, &END_OF_IMAGE).is_some_and(|end| end > position)
}

/// A WebP file states its length in its second four bytes.
fn webp_is_whole(bytes: &[u8]) -> bool {
    let stated = bytes.get(4..).and_then(<[u8]>::first_chunk);
    stated.is_some_and(|&length| u64::from(u32::from_le_bytes(length)) + 8 <= bytes.len() as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The start and the end of a PNG file, with no pixels between them.
    fn png(width: u32, height: u32) -> Vec<u8> {
        let start = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice();
        let end = b"\x08\x02\0\0\0....\0\0\0\0IEND....".as_slice();
        [start, &width.to_be_bytes(), &height.to_be_bytes(), end].concat()
    }

    #[test]
    fn a_long_page_is_accepted_and_a_larger_or_cut_file_is_refused_with_its_cause() {
        let refusal = |bytes: &[u8]| inspect(bytes).unwrap_err().to_string();
        assert_eq!(inspect(&png(1920, 20_000)).unwrap().size.height, 20_000);
        assert!(refusal(&png(9000, 9000)).contains("at most 64 million"));
        assert!(refusal(&png(100, u32::MAX)).contains("a side may have at most 32000"));
        assert!(refusal(&png(1, 1)).contains("at least 16"));
        assert!(refusal(&png(800, 600)[..33]).contains("cut short"));
        assert!(refusal(b"GIF89a and so on").contains("not a picture"));
    }

    proptest! {
        #[test]
        fn any_bytes_after_a_formats_signature_are_accepted_only_within_the_limits(
            signature in prop::sample::select(vec![
                b"\x89PNG\r\n\x1a\n".to_vec(),
                b"\xff\xd8\xff".to_vec(),
                b"RIFF\x10\0\0\0WEBPVP8X".to_vec(),
            ]),
            rest: Vec<u8>,
        ) {
            if let Ok(header) = inspect(&[signature, rest].concat()) {
                prop_assert!(check_size(header.size).is_ok());
            }
        }
    }
}
