//! The editor's pictures. They are embedded in the WebAssembly module, so that none can load late
//! and move the text.

use tapsight_study::phrases::Phrase;

/// Each photo's description and its SVG source.
pub const PHOTOS: [(Phrase, &str); 3] = [
    (
        Phrase::EditorLake,
        include_str!("../../../../public/pictures/lake.svg"),
    ),
    (
        Phrase::EditorSunset,
        include_str!("../../../../public/pictures/sunset.svg"),
    ),
    (
        Phrase::EditorTown,
        include_str!("../../../../public/pictures/town.svg"),
    ),
];
pub const PRODUCT: (Phrase, &str) = (
    Phrase::EditorHeadphones,
    include_str!("../../../../public/pictures/headphones.svg"),
);

pub fn address(svg: &str) -> String {
    format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg))
}
