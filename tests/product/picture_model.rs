//! Predicting attention from a picture, on the command line.

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, Rgb, RgbImage, imageops};
use ndarray::{Array2, ArrayD, Axis};
use serde_json::json;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::model::Model;
use tapsight_data::picture::element::ElementKind;
use tapsight_data::picture::viewing::{Device, Page};
use tapsight_predict::attention::analysis::peak;
use tapsight_predict::metrics::cc;
use tapsight_predict::picture::decode::Decoded;
use tapsight_predict::picture::elements;

use crate::support::pictures::*;
use crate::support::*;

#[test]
fn a_page_has_one_map_in_any_format_and_density_and_an_erased_button_loses_its_share() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let page = sample();
    for name in ["a.png", "b.JPG", "c.webp"] {
        save(&page, folder, &format!("screens/{name}"));
    }
    save(
        &imageops::resize(&page, 2880, 1800, imageops::Triangle),
        folder,
        "screens/dense.png",
    );
    save(
        &sample_without_its_button(),
        folder,
        "screens/more/erased.png",
    );
    // A camera stores its picture on its side, and says so in its Exif data.
    let on_its_side = imageops::rotate270(&page);
    let mut encoder =
        JpegEncoder::new(std::fs::File::create(folder.join("screens/turned.jpg")).unwrap());
    let turn_right = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_right.to_vec()).unwrap();
    on_its_side.write_with_encoder(encoder).unwrap();

    // The second run must not take the first one's heatmaps for screens.
    for _ in 0..2 {
        let (written, messages) =
            tapsight(folder, "predict attention screens --png --out screens/maps").both();
        assert_eq!((written.lines().count(), messages.as_str()), (6, ""));
    }
    let map = |name: &str| read_map(folder.join(format!("screens/maps/{name}.npy")));
    let first = map("a");
    assert!(first.dim() == (113, 180) && (first.sum() - 1.0).abs() < 1e-4);
    assert!(ScreenBox::from(HEADLINE).contains(peak(first.view())));
    assert_eq!(map("c"), first);
    for name in ["b", "turned"] {
        assert!(cc(map(name).view(), first.view()) > 0.99, "{name}");
    }
    let share = |name| cells(&map(name)).sum_in(SIGN_UP.into());
    let on_dense = cells(&map("dense")).sum_in(SIGN_UP.map(|px| 2.0 * px).into());
    assert!((on_dense / share("a") - 1.0).abs() < 0.15);
    assert!(
        share("erased") < share("a") / 3.0,
        "{} {}",
        share("erased"),
        share("a")
    );
    assert_picture(&folder.join("screens/maps/a.png"), "predicted-picture");
}

#[test]
fn long_pages_and_phones_are_marked_as_extrapolations_and_every_screen_gets_attention() {
    let folder = tempfile::tempdir().unwrap();
    save(&tiled_sample(1440, 2700), folder.path(), "long.png");
    save(&tiled_sample(1170, 2532), folder.path(), "phone.png");
    let (_, messages) = tapsight(
        folder.path(),
        "predict attention long.png phone.png --out maps",
    )
    .both();
    let warning = "This is an extrapolation: the model has seen nobody's gaze";
    assert!(
        messages.contains(&format!("long: {warning} below a page's first screen."))
            && messages.contains(&format!("phone: {warning} on a phone's screen.")),
        "{messages}"
    );
    let long = cells(&read_map(folder.path().join("maps/long.npy")));
    for top in [0.0, 900.0, 1800.0] {
        let share = long.sum_in([0.0, top, 1440.0, 900.0].into());
        assert!((0.25..0.42).contains(&share), "{share} from {top}");
    }
    let line = "predict attention phone.png --device desktop --out maps";
    assert!(
        tapsight(folder.path(), line)
            .both()
            .1
            .contains("first screen")
    );
}

#[test]
fn a_bad_picture_is_refused_by_name_and_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let small = tiled_sample(400, 300);
    for ending in ["png", "jpg", "webp"] {
        let whole = std::fs::read(save(&small, folder, &format!("same/good.{ending}"))).unwrap();
        std::fs::write(
            folder.join(format!("cut-{ending}.{ending}")),
            &whole[..whole.len() / 2],
        )
        .unwrap();
    }
    let mut huge = std::fs::read(folder.join("same/good.png")).unwrap();
    huge[16..24].copy_from_slice(&[30_000u32.to_be_bytes(); 2].concat());
    std::fs::write(folder.join("huge.png"), huge).unwrap();
    std::fs::write(folder.join("text.png"), "This is no picture at all.").unwrap();
    let refusal = |line: &str| tapsight(folder, &format!("predict attention {line}")).fails();

    let all =
        refusal("cut-png.png cut-jpg.jpg cut-webp.webp huge.png text.png same/good.png --out maps");
    assert_eq!(all.matches("damaged or cut short").count(), 3, "{all}");
    assert!(
        all.contains("huge.png: the picture has 30000 x 30000 pixels"),
        "{all}"
    );
    assert!(all.contains("text.png: this is not a picture"), "{all}");
    assert_eq!(std::fs::read_dir(folder.join("maps")).unwrap().count(), 1);

    assert!(refusal("same --out maps").contains("their maps would share a file"));
    assert!(refusal("same/good.png --png --out same").contains("would replace the picture"));
    assert_eq!(
        image::open(folder.join("same/good.png"))
            .unwrap()
            .into_rgb8(),
        small
    );
    save(&small, folder, "nested/home.png");
    save(&small, folder, "nested/mobile/home.png");
    assert!(
        refusal("nested/home.png --png --out nested/mobile").contains("would replace the picture")
    );
    std::fs::copy(released("recording.json"), folder.join("r.json")).unwrap();
    assert!(refusal("r.json --out maps").contains("a recording needs --mode"));
}

#[test]
fn both_comparators_find_the_odd_one_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut picture = RgbImage::from_pixel(800, 600, Rgb([128; 3]));
    for place in 0..48 {
        let corner = [40 + place % 8 * 100, 40 + place / 8 * 100].map(|px| px as f32);
        paint(&mut picture, [corner[0], corner[1], 20.0, 20.0], [110; 3]);
    }
    paint(&mut picture, [525.0, 225.0, 50.0, 50.0], [255, 20, 20]);
    save(&picture, folder.path(), "odd.png");
    for method in ["gbvs", "covsal"] {
        tapsight(
            folder.path(),
            &format!("predict attention odd.png --method {method} --out maps"),
        )
        .ok();
        let at = peak(read_map(folder.path().join("maps/odd.npy")).view());
        assert!(
            (at.x - 550.0).hypot(at.y - 250.0) < 50.0,
            "{method}: {at:?}"
        );
    }
}

#[test]
fn the_samples_buttons_field_picture_and_text_are_found() {
    let page = Page::on(Device::Desktop, [1440.0, 900.0]);
    let raster = Decoded::read(&std::fs::read(sample_file()).unwrap())
        .unwrap()
        .raster(page);
    let glance = shipped_model().glance(&raster, page).unwrap();
    let found = elements::find(&raster, page, &glance);
    for (kind, expected) in [
        (ElementKind::Button, SIGN_UP),
        (ElementKind::Button, [1223.0, 25.0, 97.0, 42.0]),
        (ElementKind::Field, EMAIL),
        (ElementKind::Picture, [760.0, 132.0, 560.0, 400.0]),
        (ElementKind::Text, HEADLINE),
        (ElementKind::Text, [120.0, 335.0, 525.0, 56.0]),
    ] {
        let expected = ScreenBox::from(expected);
        let matches = |area: ScreenBox| {
            let shared = area
                .intersection(expected)
                .map_or(0.0, ScreenBox::square_px);
            shared > 0.7 * area.square_px().max(expected.square_px())
        };
        assert!(
            found
                .iter()
                .any(|it| it.kind == kind && matches(it.area.on_screen(0.0))),
            "{kind} at {expected:?} among {found:?}"
        );
    }
    assert!(found.len() < 25, "{found:?}");
}

#[test]
fn a_recording_with_a_picture_and_no_boxes_is_predicted_from_what_the_picture_shows() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // The file has half the page's resolution, and everything on it lies in its left third.
    let mut picture = imageops::resize(&sample(), 720, 450, imageops::Triangle);
    paint(&mut picture, [240.0, 0.0, 480.0, 450.0], [255; 3]);
    save(&picture, folder, "pictures/left.webp");
    imageops::flip_horizontal_in_place(&mut picture);
    save(&picture, folder, "pictures/right.webp");
    std::fs::create_dir(folder.join("recordings")).unwrap();
    let write = |side: &str| {
        let recording = json!({
            "format": "recording/1", "id": side, "duration_ms": 4000, "screen": { "width": 1440, "height": 900 },
            "picture": { "file": format!("../pictures/{side}.webp"), "box": [0, 0, 1440, 900] },
            "mouse": [[100, 720, 450]],
        });
        std::fs::write(
            folder.join(format!("recordings/{side}.json")),
            recording.to_string(),
        )
        .unwrap();
    };
    write("left");
    write("right");
    let released_model = format!(
        "--mode layout --model {}",
        released("attention-model").display()
    );
    for options in [
        "--mode online",
        "--mode layout",
        "--mode online --method pixels",
        &released_model,
    ] {
        tapsight(
            folder,
            &format!("predict attention recordings {options} --out maps"),
        )
        .ok();
        let left_half = |side: &str| {
            let maps: ArrayD<f32> =
                ndarray_npy::read_npy(folder.join(format!("maps/{side}.npy"))).unwrap();
            let map = if maps.ndim() == 3 {
                maps.sum_axis(Axis(0))
            } else {
                maps
            };
            let map: Array2<f32> = map.into_dimensionality().unwrap();
            cells(&map)
                .normalised()
                .sum_in([0.0, 0.0, 720.0, 900.0].into())
        };
        assert!(left_half("left") > left_half("right") + 0.2, "{options}");
    }
    write("missing");
    let refusal = tapsight(
        folder,
        "predict attention recordings/missing.json --mode online --out maps",
    )
    .fails();
    assert!(refusal.contains("missing.webp"), "{refusal}");
}

#[test]
fn the_picture_model_is_a_download_of_under_two_megabytes_and_its_card_says_what_it_rests_on() {
    let size = |name| {
        root()
            .join("models/shipped")
            .join(name)
            .metadata()
            .unwrap()
            .len()
    };
    assert!(Model::Picture.files().into_iter().map(size).sum::<u64>() < 2_000_000);
    let card = shipped_model().card;
    let notes = card.notes.join(" ");
    assert!(
        ["five seconds", "11 people", "desktop"]
            .iter()
            .all(|fact| notes.contains(fact)),
        "{notes}"
    );
    assert!(card.share_error.is_some() && !card.has_phones);
}

#[test]
#[ignore = "needs the reference data"]
fn reference_sites_that_the_model_has_not_seen_are_predicted_better_than_by_any_baseline() {
    let (report, messages) =
        tapsight(&reference("pictures"), "evaluate attention web/test --json").both();
    assert!(!messages.contains("flatter"));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let scores = &report["by_source"]["web/test"]["modes"]["glance"];
    let value =
        |predictor: &str, metric: &str| scores[predictor][metric]["value"].as_f64().unwrap();
    assert!(value("pixels", "cc") >= 0.77, "{scores}");
    assert!((value("other_viewers", "nss") - 2.02).abs() < 0.03);
    for baseline in ["gbvs", "covsal", "mean_map", "central_gaussian"] {
        assert!(
            (0.15..0.6).contains(&value(baseline, "cc")),
            "{baseline}: {scores}"
        );
    }
}
