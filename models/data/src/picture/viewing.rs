//! How a picture is viewed: on what device, how large, and how much of it at a time.

use super::Size;
use crate::named_enum;
use crate::screen::Screen;

/// The CSS pixels in one degree of visual angle, for a picture that states none. This is how the
/// people in the shipped model's data saw their pages.
pub const CSS_PX_PER_DEGREE: f32 = 26.0;
/// The range in which a picture's pixels in one degree must lie.
pub const PX_PER_DEGREE: std::ops::RangeInclusive<f32> = 4.0..=1000.0;
/// A picture that is up to this many screens high still counts as one screen, since screens differ.
const ONE_SCREEN: f32 = 1.3;

named_enum! {
    pub enum Device {
        Desktop = "desktop",
        Tablet = "tablet",
        Phone = "phone",
    }
}

impl Device {
    /// The height of a typical screen of this kind that is `width` wide, both in CSS pixels.
    pub fn screen_height(self, width: f32) -> f32 {
        let height = match self {
            Self::Desktop => (width * 9.0 / 16.0).max(900.0),
            Self::Tablet if width > 1000.0 => (width * 3.0 / 4.0).max(1024.0),
            Self::Tablet => (width * 4.0 / 3.0).max(1024.0),
            Self::Phone => (width * 19.5 / 9.0).clamp(640.0, 960.0),
        };
        height.round()
    }
}

/// What a screenshot was taken on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewing {
    pub device: Device,
    /// The file's pixels for each CSS pixel.
    pub density: f32,
}

impl Viewing {
    /// Guesses from the widths that common devices have. Any other width counts as a
    /// desktop's, however long the page is.
    pub fn guess(Size { width, height }: Size) -> Self {
        const TABLET_WIDTHS: [usize; 5] = [744, 768, 810, 820, 834];
        const DOUBLE_TABLET_WIDTHS: [usize; 5] = [1488, 1536, 1620, 1640, 1668];
        const DOUBLE_PHONE_WIDTHS: [usize; 9] = [640, 720, 750, 780, 786, 804, 824, 828, 860];
        const TRIPLE_PHONE_WIDTHS: [usize; 12] = [
            1080, 1125, 1170, 1179, 1206, 1220, 1236, 1242, 1260, 1284, 1290, 1320,
        ];
        let shape = height as f32 / width as f32;
        let is_tall = shape > 1.6;
        let has_a_tablets_shape = (1.25..1.6).contains(&shape);
        let (device, density) = match width {
            _ if TABLET_WIDTHS.contains(&width) && shape > 1.25 => (Device::Tablet, 1),
            _ if DOUBLE_TABLET_WIDTHS.contains(&width) && has_a_tablets_shape => {
                (Device::Tablet, 2)
            }
            2048 | 2064 if has_a_tablets_shape => (Device::Tablet, 2),
            ..=480 if is_tall => (Device::Phone, 1),
            _ if is_tall && DOUBLE_PHONE_WIDTHS.contains(&width) => (Device::Phone, 2),
            _ if is_tall && TRIPLE_PHONE_WIDTHS.contains(&width) => (Device::Phone, 3),
            _ => (Device::Desktop, width.div_ceil(2048)),
        };
        Self {
            device,
            density: density as f32,
        }
    }

    /// Guesses the density of a screenshot that is known to come from `device`.
    pub fn on(device: Device, size: Size) -> Self {
        let widest_css_px = match device {
            Device::Desktop => 2048,
            Device::Tablet => 1366,
            Device::Phone => 440,
        };
        let guess = Self::guess(size);
        if guess.device == device {
            return guess;
        }
        Self {
            device,
            density: size.width.div_ceil(widest_css_px).min(16) as f32,
        }
    }

    /// The picture of this size as a page, measured in the file's own pixels.
    pub fn page(self, size: Size) -> Page {
        let width = size.width as f32;
        let screen = Screen {
            width,
            height: self.device.screen_height(width / self.density) * self.density,
            px_per_degree: CSS_PX_PER_DEGREE * self.density,
        };
        Page::new(screen, size.height as f32)
    }
}

/// A picture that is seen through a screen of the same width.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Page {
    pub screen: Screen,
    /// The height of the whole picture, which is never less than the screen's.
    pub height: f32,
}

impl Page {
    /// A page that is shorter than `screen`, or only a little longer, is seen all at once.
    pub fn new(mut screen: Screen, height: f32) -> Self {
        if height <= ONE_SCREEN * screen.height {
            screen.height = height;
        }
        Self { screen, height }
    }

    /// A picture whose width and height are given in CSS pixels.
    pub fn on(device: Device, [width, height]: [f32; 2]) -> Self {
        let screen = Screen {
            width,
            height: device.screen_height(width),
            px_per_degree: CSS_PX_PER_DEGREE,
        };
        Self::new(screen, height)
    }

    pub fn is_long(self) -> bool {
        self.height > self.screen.height
    }

    /// A screen that would show the whole page at once.
    pub fn whole(self) -> Screen {
        Screen {
            height: self.height,
            ..self.screen
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_screenshots_are_told_apart_by_their_size() {
        for (width, height, device, density, is_long) in [
            (1440, 900, Device::Desktop, 1.0, false),
            (1280, 1024, Device::Desktop, 1.0, false),
            (1440, 2500, Device::Desktop, 1.0, true),
            (1265, 4000, Device::Desktop, 1.0, true),
            (1920, 20_000, Device::Desktop, 1.0, true),
            (2880, 1800, Device::Desktop, 2.0, false),
            (3840, 2160, Device::Desktop, 2.0, false),
            (1640, 2360, Device::Tablet, 2.0, false),
            (390, 3000, Device::Phone, 1.0, true),
            (750, 1334, Device::Phone, 2.0, false),
            (1170, 2532, Device::Phone, 3.0, false),
        ] {
            let size = Size { width, height };
            let viewing = Viewing::guess(size);
            assert_eq!(viewing, Viewing { device, density }, "{size:?}");
            assert_eq!(viewing.page(size).is_long(), is_long, "{size:?}");
        }
    }
}
