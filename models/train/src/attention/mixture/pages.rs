//! Every recording with a picture shows a page of search results. So that the model does not expect
//! that one layout on a designer's screenshot, training makes up pages of other layouts.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::group::{Group, GroupBox};
use tapsight_data::picture::element::ElementKind;
use tapsight_data::recording::Screen;
use tapsight_predict::attention::mixture::moment::Found;

/// Up to 30 elements of any kind, size, place and draw.
pub fn random_elements(screen: Screen, rng: &mut ChaCha8Rng) -> Vec<Found> {
    let count = rng.random_range(4..30);
    let element = |_| {
        let kind = *ElementKind::ALL.choose(rng).expect("there are kinds");
        let tallest = match kind {
            ElementKind::Picture | ElementKind::Text => 0.6,
            ElementKind::Button | ElementKind::Field => 0.07,
        };
        // Small sizes are as common as large ones on a logarithmic scale.
        let mut between = |low: f32, high: f32| low * (high / low).powf(rng.random());
        let width = screen.width * between(0.04, 0.7);
        let height = screen.height * between(0.02, tallest);
        let draw = between(0.1, 10.0);
        let x = rng.random::<f32>() * (screen.width - width);
        let y = rng.random::<f32>() * (screen.height - height);
        Found {
            shown: GroupBox::new(kind.group(), [x, y, width, height]),
            draw,
        }
    };
    (0..count).map(element).collect()
}

/// Picks one of the elements, each in proportion to its share of a first glance.
pub fn glanced_at(elements: &[Found], rng: &mut ChaCha8Rng) -> ScreenBox {
    let share = |found: &Found| found.draw * found.shown.area.square_px();
    let chosen = elements
        .choose_weighted(rng, share)
        .expect("every element has a share");
    chosen.shown.area
}

/// A given box as it would be found in a picture.
pub fn as_found(given: GroupBox) -> Found {
    let kind = match given.group {
        group if group.takes_text() => ElementKind::Field,
        Group::Text => ElementKind::Text,
        _ => ElementKind::Button,
    };
    Found {
        shown: GroupBox::new(kind.group(), given.area),
        draw: 1.0,
    }
}
