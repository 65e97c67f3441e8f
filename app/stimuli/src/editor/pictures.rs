//! The editor's pictures. They are embedded in the WebAssembly module, so that none can load late
//! and move the text.

/// Each photo's description and its SVG source.
pub const PHOTOS: [(&str, &str); 3] = [
    (
        "Mountains above a lake",
        include_str!("../../../../public/pictures/lake.svg"),
    ),
    (
        "A sailing boat at sunset",
        include_str!("../../../../public/pictures/sunset.svg"),
    ),
    (
        "A town at night",
        include_str!("../../../../public/pictures/town.svg"),
    ),
];
pub const PRODUCT: (&str, &str) = (
    "Wireless headphones",
    include_str!("../../../../public/pictures/headphones.svg"),
);

pub fn address(svg: &str) -> String {
    format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg))
}
