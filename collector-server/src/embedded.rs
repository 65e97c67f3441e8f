//! The pages, modules and shipped models inside the executable. The build script makes them.

#[derive(rust_embed::Embed)]
#[folder = "$TAPSIGHT_SITE"]
pub struct Site;

/// Returns one file of the shipped models, or None if there is no file of that name.
pub fn shipped(file: &str) -> Option<Vec<u8>> {
    Site::get(&format!("studio/shipped/{file}")).map(|file| file.data.into_owned())
}
