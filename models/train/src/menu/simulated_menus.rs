//! Made-up menus for pre-training, which vary in all that a reader sees.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use tapsight_data::menu::{Item, LONGEST_SECTION, Menu, Organisation, alphabet};
use tapsight_synthesis::words;

/// Added to a label, each of these makes one that looks like it.
const ENDINGS: [&str; 8] = [
    "s",
    " 2",
    " list",
    " as",
    " all",
    " options",
    " settings",
    " history",
];

pub struct Menus {
    /// Sets of related labels.
    families: Vec<Vec<String>>,
    labels: Vec<String>,
}

/// Divides the items into groups of about one size, wherever their meanings change.
fn group_blindly(items: &mut [Item], rng: &mut ChaCha8Rng) {
    let usual = rng.random_range(2..=(items.len() / 2).clamp(2, 10));
    let mut start = 0;
    while let Some(item) = items.get_mut(start) {
        item.starts_group = start > 0;
        start += rng.random_range(usual - 1..=usual + 2);
    }
}

fn add_look_alikes(items: &mut [Item], rng: &mut ChaCha8Rng) {
    for _ in 0..rng.random_range(1..=items.len()) {
        let model = rng.random_range(0..items.len());
        let reach = if rng.random_bool(0.6) { 2 } else { items.len() };
        let copy = (model + rng.random_range(1..=reach)) % items.len();
        items[copy].label = format!(
            "{}{}",
            items[model].label,
            ENDINGS[rng.random_range(0..ENDINGS.len())]
        );
    }
}

impl Menus {
    pub fn new() -> Self {
        let countries = Vec::from_iter(words::countries().map(String::from));
        let mut families = words::groups();
        let mut labels = [countries.clone(), families.concat()].concat();
        families.extend(countries.chunks(8).take(3).map(<[String]>::to_vec));
        // Add two-word labels, since real menus have longer labels too.
        labels.extend(labels.clone().chunks_exact(2).map(|pair| pair.join(" ")));
        Self { families, labels }
    }

    /// Groups of related labels, of which some or all may then change places.
    fn in_families(&self, length: usize, rng: &mut ChaCha8Rng) -> Vec<Item> {
        let mut items = Vec::new();
        while items.len() < length {
            for family in self.families.sample(rng, length) {
                let size = if rng.random_bool(0.7) {
                    family.len()
                } else {
                    rng.random_range(1..=family.len())
                };
                for (place, label) in family.sample(rng, size).enumerate() {
                    items.push(Item {
                        starts_group: place == 0 && !items.is_empty(),
                        ..Item::new(label)
                    });
                }
            }
        }
        items.truncate(length);
        let swaps = [0, 0, length / 5, 2 * length][rng.random_range(0..4)];
        for _ in 0..swaps {
            let [a, b] = [(); 2].map(|()| rng.random_range(0..length));
            let label = items[a].label.clone();
            items[a].label = std::mem::replace(&mut items[b].label, label);
        }
        items
    }

    pub fn draw(&self, length: usize, rng: &mut ChaCha8Rng) -> Menu {
        let style = rng.random_range(0..10);
        let mut items = match style {
            0..=2 => self.in_families(length, rng),
            3 => vec![Item::new(""); length],
            _ => self.labels.sample(rng, length).map(Item::new).collect(),
        };
        if style != 3 && rng.random_bool(0.3) {
            add_look_alikes(&mut items, rng);
        }
        match style {
            0..=2 => {}
            3 | 4 => group_blindly(&mut items, rng),
            5 | 6 => items.shuffle(rng),
            _ => {
                let section = if rng.random_bool(0.3) {
                    rng.random_range(1..=LONGEST_SECTION).min(length - 1)
                } else {
                    0
                };
                items[section..].sort_by_cached_key(|item| alphabet::key(&item.label));
                items[section].starts_group = section > 0;
                if section == 0 && rng.random_bool(0.15) {
                    group_blindly(&mut items, rng);
                }
            }
        }
        if items.iter().any(|item| item.starts_group) && rng.random_bool(0.3) {
            for (_, item) in items
                .iter_mut()
                .enumerate()
                .filter(|(index, item)| *index == 0 || item.starts_group)
            {
                item.heading = "Heading".into();
            }
        }
        let mut menu = Menu::new(items);
        // A trial table may state an organisation and nothing more.
        if rng.random_bool(0.1) {
            menu = Menu::from_labels(vec![""; length], Organisation::ALL[rng.random_range(0..3)]);
        }
        menu.visible_rows = rng.random_bool(0.7).then(|| rng.random_range(12..=24));
        menu
    }
}
