//! The parts of an interface that Tapsight finds in a picture of it.

use serde::{Deserialize, Serialize};

use super::viewing::{CSS_PX_PER_DEGREE, Page};
use crate::geometry::PageBox;
use crate::group::Group;
use crate::named_enum;
use crate::screen::Screen;

/// At most this many elements are kept from one picture.
pub const MAX_ELEMENTS: usize = 2000;

named_enum! {
    pub enum ElementKind {
        Text = "text",
        Picture = "picture",
        Button = "button",
        Field = "field",
    }
}

impl ElementKind {
    /// The group that is most like this kind of element.
    pub fn group(self) -> Group {
        match self {
            Self::Text => Group::Text,
            Self::Picture => Group::Image,
            Self::Button => Group::Finish,
            Self::Field => Group::Title,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub kind: ElementKind,
    #[serde(rename = "box")]
    pub area: PageBox,
    /// How strongly it draws the eye at first glance: its share of the predicted attention, divided
    /// by its share of the picture.
    pub draw: f32,
}

/// The picture of the page that a recording was made on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PagePicture {
    /// A path relative to the recording's file.
    pub file: String,
    /// Where the picture lies on the page, whatever the file's resolution.
    #[serde(rename = "box")]
    pub area: PageBox,
}

impl PagePicture {
    /// The picture as it is seen through a screen of this height.
    pub fn page(&self, screen_height: f32, px_per_degree: f32) -> Page {
        let area = self.area.on_screen(0.0);
        let screen = Screen {
            width: area.width,
            height: screen_height,
            px_per_degree,
        };
        Page::new(screen, area.height)
    }

    /// The same at the scale at which elements are found, which depends on the size of text and not
    /// on the viewer's distance.
    pub fn page_for_elements(&self, screen_height: f32) -> Page {
        self.page(screen_height, CSS_PX_PER_DEGREE)
    }

    /// Moves elements from their places in the picture to their places on the page.
    pub fn on_the_page(&self, mut elements: Vec<Element>) -> Vec<Element> {
        let corner = self.area.on_screen(0.0);
        for element in &mut elements {
            let mut area = element.area.on_screen(0.0);
            area.x += corner.x;
            element.area = PageBox::from_screen(area, corner.y);
        }
        elements
    }
}
