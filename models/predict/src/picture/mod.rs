//! Attention from a picture's pixels, and the elements that a picture shows.

mod components;
#[cfg(not(target_arch = "wasm32"))]
pub mod decode;
pub mod elements;
pub mod network;
mod parts;
pub mod raster;
pub mod screens;
pub mod smooth;
