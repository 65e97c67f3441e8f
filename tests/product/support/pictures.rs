//! Pictures for tests, and maps of them.

use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage, imageops};
use ndarray::Array2;
use tapsight_data::attention::Cells;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::model::Model;
use tapsight_predict::ModelFiles;
use tapsight_predict::picture::network::PictureModel;

use super::root;
use super::server::Server;

/// A first-click task on the sample page. Keys of the study go before it.
pub const CLICK_TASK: &str = "[[pictures]]\nname = 'a'\nfile = 'a.png'\nprompt = 'Where would you sign up?'\ntargets = [[458, 423, 126, 52]]\n";

/// Starts a server with a picture study called `s`, whose pictures are `a.png` and `b.png`.
pub async fn picture_server(keys: &str) -> Server {
    let server = Server::start().await;
    save(&sample(), server.path(), "a.png");
    save(&sample_without_its_button(), server.path(), "b.png");
    server.add("s", &format!("kind = 'picture'\n{keys}"));
    server
}

/// Where the sample page has its Sign up button, its email field and its headline.
pub const SIGN_UP: [f32; 4] = [458.0, 423.0, 126.0, 52.0];
pub const EMAIL: [f32; 4] = [120.0, 423.0, 320.0, 52.0];
pub const HEADLINE: [f32; 4] = [120.0, 195.0, 525.0, 110.0];

pub fn sample_file() -> PathBuf {
    root().join("public/sample/sample.png")
}

/// The studio's sample page, of 1440 x 900 pixels.
pub fn sample() -> RgbImage {
    image::open(sample_file()).unwrap().into_rgb8()
}

pub fn paint(picture: &mut RgbImage, area: impl Into<ScreenBox>, colour: [u8; 3]) {
    let area = area.into();
    let patch = RgbImage::from_pixel(area.width as u32, area.height as u32, Rgb(colour));
    imageops::replace(picture, &patch, area.x as i64, area.y as i64);
}

pub fn sample_without_its_button() -> RgbImage {
    let mut picture = sample();
    paint(&mut picture, [450.0, 415.0, 150.0, 70.0], [255; 3]);
    picture
}

/// The sample page, repeated downwards and to the right until it fills this size.
pub fn tiled_sample(width: u32, height: u32) -> RgbImage {
    let mut picture = RgbImage::new(width, height);
    imageops::tile(&mut picture, &sample());
    picture
}

/// Saves a picture in the format that its name ends in.
pub fn save(picture: &RgbImage, folder: &Path, name: &str) -> PathBuf {
    let file = folder.join(name);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    picture.save(&file).unwrap();
    file
}

pub fn read_map(file: impl AsRef<Path>) -> Array2<f32> {
    ndarray_npy::read_npy(file).unwrap()
}

pub fn cells(map: &Array2<f32>) -> Cells {
    tapsight_predict::attention::cells(map.view())
}

pub fn shipped_model() -> PictureModel {
    let file = |name| {
        (
            name,
            std::fs::read(root().join("models/shipped").join(name)).unwrap(),
        )
    };
    let files = ModelFiles(Model::Picture.files().into_iter().map(file).collect());
    PictureModel::load(&files).unwrap()
}
