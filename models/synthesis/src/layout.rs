//! Generates the layouts of text editors (Xu et al., "Layout Synthesis"). G1 to G8 are the paper's
//! names for the variants of [`Group`].

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};
use tapsight_data::named_enum;

pub const MAX_GROUPS_IN_AN_AREA: usize = 3;
/// Every layout fits a screen of this size. On a smaller screen, the editor is drawn at this size
/// and scaled down.
pub const MIN_SCREEN_PX: [f32; 2] = [1264.0, 640.0];

// These sizes, in pixels, are our own. The paper keeps sizes the same across layouts, but does not
// state them.
const GAP: f32 = 12.0;
const PADDING: f32 = 16.0;
const MARGIN: f32 = 12.0;
const BAR_HEIGHT: f32 = 48.0;
const GROUP_WIDTH: f32 = 232.0;
const TEXT_WIDTH: f32 = 3.0 * GROUP_WIDTH + 2.0 * GAP;
const TEXT_HEIGHT: f32 = 420.0;

named_enum! {
    pub enum Application {
        Email = "email",
        Blog = "blog",
        PhotoComment = "photo-comment",
        StatusUpdate = "status-update",
        ShareContent = "share-content",
        ShortMessage = "short-message",
        ProductReview = "product-review",
        Documentation = "documentation",
    }
}

named_enum! {
    pub enum Theme { Blue = "blue", Green = "green", Red = "red", Yellow = "yellow" }
}

named_enum! {
    /// The four spaces around the text area (Figure 3).
    pub enum Area { Left = "left", Right = "right", Above = "above", Below = "below" }
}

impl Area {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Left => "left of the text",
            Self::Right => "right of the text",
            Self::Above => "above the text",
            Self::Below => "below the text",
        }
    }
}

impl Application {
    /// The groups that this application has (Xu et al., Figure 2).
    pub fn groups(self) -> &'static [Group] {
        use Group::{Content, Finish, Formatting, Image, Profile, Settings, Title, Window};
        match self {
            Self::Email => &[Title, Content, Formatting, Finish, Window],
            Self::Blog => &[
                Title, Content, Formatting, Settings, Finish, Profile, Window,
            ],
            Self::PhotoComment => &[Content, Formatting, Finish, Profile, Image],
            Self::StatusUpdate => &[Content, Formatting, Finish, Profile],
            Self::ShareContent => &[Title, Content, Finish, Profile],
            Self::ShortMessage => &[Content, Settings, Finish],
            Self::ProductReview => &[Title, Content, Finish, Image, Window],
            Self::Documentation => &[Title, Content, Settings, Finish, Profile],
        }
    }

    /// The application's groups that can be placed around the text, which are those from G3 to G7.
    pub fn movable(self) -> Vec<Group> {
        self.groups()
            .iter()
            .copied()
            .filter(|group| (Group::Formatting..=Group::Image).contains(group))
            .collect()
    }

    pub fn has(self, group: Group) -> bool {
        self.groups().contains(&group)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    pub application: Application,
    /// The area of each movable group (G3 to G7). Groups that share an area appear in this order.
    pub placed: Vec<(Area, Group)>,
}

/// Where a layout's parts lie on one screen.
#[derive(Debug, Clone, PartialEq)]
pub struct Arrangement {
    /// The application's window, with its bar at the top.
    pub window: ScreenBox,
    /// Every group except the dialog (G8), in reading order.
    pub groups: Vec<GroupBox>,
    /// Where the dialog (G8) lies while it is open.
    pub dialog: ScreenBox,
}

fn height(group: Group) -> f32 {
    match group {
        Group::Title => 84.0,
        Group::Finish => 44.0,
        Group::Profile => 64.0,
        Group::Image => 140.0,
        _ => 108.0,
    }
}

impl Layout {
    /// Places each of the application's movable groups in a random area that still has room.
    pub fn synthesize(application: Application, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(application as u64);
        let mut groups = application.movable();
        groups.shuffle(&mut rng);
        let mut layout = Self {
            application,
            placed: Vec::new(),
        };
        for group in groups {
            let has_room = |area: &Area| layout.groups_in(*area).count() < MAX_GROUPS_IN_AN_AREA;
            let open: Vec<Area> = Area::ALL.into_iter().filter(has_room).collect();
            layout
                .placed
                .push((open[rng.random_range(0..open.len())], group));
        }
        layout.placed.sort_by_key(|&(area, _)| area);
        layout
    }

    /// Checks that the layout follows the paper's rules, and says which rule it breaks if not.
    pub fn check(&self) -> Result<(), String> {
        let mut placed = Vec::from_iter(self.placed.iter().map(|&(_, group)| group));
        let wanted = self.application.movable();
        placed.sort();
        if placed != wanted {
            let names = Vec::from_iter(wanted.iter().map(|group| group.name())).join(", ");
            return Err(format!(
                "{} needs a place for each of {names}, and for no other",
                self.application
            ));
        }
        match Area::ALL
            .into_iter()
            .find(|&area| self.groups_in(area).count() > MAX_GROUPS_IN_AN_AREA)
        {
            Some(area) => Err(format!(
                "at most {MAX_GROUPS_IN_AN_AREA} groups fit {}",
                area.phrase()
            )),
            None => Ok(()),
        }
    }

    /// Returns the layout with `group` moved to `area`, where `index` other groups come before it.
    /// Fails if the result breaks the paper's rules.
    pub fn moved(&self, group: Group, area: Area, index: usize) -> Result<Self, String> {
        let mut moved = self.clone();
        moved.placed.retain(|&(_, other)| other != group);
        moved.placed.sort_by_key(|&(area, _)| area);
        let at = moved.placed.partition_point(|&(other, _)| other < area)
            + index.min(moved.groups_in(area).count());
        moved.placed.insert(at, (area, group));
        moved.check().map(|()| moved)
    }

    pub fn groups_in(&self, area: Area) -> impl Iterator<Item = Group> {
        self.placed
            .iter()
            .filter(move |(place, _)| *place == area)
            .map(|&(_, group)| group)
    }

    /// Centres the layout on a screen of at least [`MIN_SCREEN_PX`]. Of all the sizes, only the
    /// height of the main text (G2) depends on the screen.
    pub fn arrange(&self, [screen_width, screen_height]: [f32; 2]) -> Arrangement {
        let across = |area| {
            self.groups_in(area)
                .next()
                .map_or(0.0, |_| GROUP_WIDTH + GAP)
        };
        let down = |area| {
            self.groups_in(area)
                .map(|group| height(group) + GAP)
                .fold(0.0, f32::max)
        };
        let around_text = BAR_HEIGHT + 2.0 * PADDING + down(Area::Above) + down(Area::Below);
        let text_height = (screen_height.floor() - 2.0 * MARGIN - around_text).min(TEXT_HEIGHT);
        let centre = Point {
            x: (screen_width / 2.0).floor(),
            y: (screen_height / 2.0).floor(),
        };
        let width = 2.0 * PADDING + across(Area::Left) + TEXT_WIDTH + across(Area::Right);
        let mut window = ScreenBox::around(centre, width, around_text + text_height);
        window.y = window.y.floor();
        let text = ScreenBox {
            x: window.x + PADDING + across(Area::Left),
            y: window.y + BAR_HEIGHT + PADDING + down(Area::Above),
            width: TEXT_WIDTH,
            height: text_height,
        };

        let place = |area: Area| {
            let mut along = 0.0;
            self.groups_in(area).map(move |group| {
                let height = height(group);
                let (x, y, step) = match area {
                    Area::Left => (text.x - GAP - GROUP_WIDTH, text.y + along, height),
                    Area::Right => (text.right() + GAP, text.y + along, height),
                    Area::Above => (text.x + along, text.y - GAP - height, GROUP_WIDTH),
                    Area::Below => (text.x + along, text.bottom() + GAP, GROUP_WIDTH),
                };
                along += step + GAP;
                GroupBox::new(
                    group,
                    ScreenBox {
                        x,
                        y,
                        width: GROUP_WIDTH,
                        height,
                    },
                )
            })
        };
        let title = self.application.has(Group::Title).then(|| ScreenBox {
            height: height(Group::Title),
            ..text
        });
        let content_top = title.map_or(text.y, |title| title.bottom() + GAP);
        let groups = place(Area::Above)
            .chain(place(Area::Left))
            .chain(title.map(|title| GroupBox::new(Group::Title, title)))
            .chain([GroupBox::new(
                Group::Content,
                ScreenBox::between(text.x, content_top, text.right(), text.bottom()),
            )])
            .chain(place(Area::Right))
            .chain(place(Area::Below));
        Arrangement {
            window,
            groups: groups.collect(),
            dialog: ScreenBox::around(centre, 440.0, 260.0),
        }
    }
}

/// Returns `size` distinct layouts, spread evenly over the applications, or fewer if the
/// applications do not have that many.
pub fn pool(applications: &[Application], size: usize, seed: u32) -> Vec<Layout> {
    const TRIES: usize = 500;
    let mut seeds = (u64::from(seed) << 32)..;
    let mut pool = Vec::new();
    for &application in applications.iter().cycle().take(size * applications.len()) {
        if pool.len() < size {
            let mut tries = seeds
                .by_ref()
                .take(TRIES)
                .map(|seed| Layout::synthesize(application, seed));
            let new = tries.find(|layout| !pool.contains(layout));
            pool.extend(new);
        }
    }
    pool
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn applications_have_the_groups_of_figure_2() {
        let numbers = |application: Application| {
            application
                .groups()
                .iter()
                .map(|group| &group.name()[1..])
                .collect::<String>()
        };
        assert_eq!(
            Application::ALL.map(numbers),
            [
                "12358", "1234568", "23567", "2356", "1256", "245", "12578", "12456"
            ]
        );
    }

    #[test]
    fn the_papers_pool_has_thirty_distinct_layouts_over_all_applications() {
        let pool = pool(&Application::ALL, 30, 1);
        assert_eq!(
            pool.iter().collect::<std::collections::HashSet<_>>().len(),
            30
        );
        for application in Application::ALL {
            assert!(
                (3..=4).contains(
                    &pool
                        .iter()
                        .filter(|layout| layout.application == application)
                        .count()
                )
            );
        }
    }

    #[test]
    fn a_group_moves_to_its_place_unless_the_area_is_full() {
        let mut layout = Layout::synthesize(Application::Blog, 3);
        for (group, area) in Application::Blog.movable().into_iter().zip(Area::ALL) {
            layout = layout.moved(group, area, 0).unwrap();
        }
        layout = layout
            .moved(Group::Finish, Area::Left, 0)
            .unwrap()
            .moved(Group::Settings, Area::Left, 9)
            .unwrap();
        assert_eq!(
            Vec::from_iter(layout.groups_in(Area::Left)),
            [Group::Finish, Group::Formatting, Group::Settings]
        );
        assert_eq!(
            layout.moved(Group::Profile, Area::Left, 0).unwrap_err(),
            "at most 3 groups fit left of the text"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]
        #[test]
        fn every_layout_keeps_the_papers_rules(
            application in prop::sample::select(&Application::ALL),
            seed: u64,
            width in 1264..2600u16,
            height in 640..1500u16
        ) {
            let layout = Layout::synthesize(application, seed);
            let screen = ScreenBox::between(0.0, 0.0, width.into(), height.into());
            let Arrangement { window, groups, dialog } =
                layout.arrange([screen.width, screen.height]);

            let mut shown: Vec<Group> = groups.iter().map(|shown| shown.group).collect();
            shown.extend(application.has(Group::Window).then_some(Group::Window));
            shown.sort();
            prop_assert_eq!(shown, application.groups());
            prop_assert!(Area::ALL.iter().all(|&area| layout.groups_in(area).count() <= 3));
            prop_assert!(
                (dialog.centre().x - screen.centre().x).abs() < 1.0
                    && (dialog.centre().y - screen.centre().y).abs() < 1.0
            );
            prop_assert_eq!(window.intersection(screen), Some(window));
            for (index, GroupBox { area, .. }) in groups.iter().enumerate() {
                prop_assert_eq!(area.intersection(window), Some(*area));
                prop_assert!(
                    groups[..index].iter().all(|other| other.area.intersection(*area).is_none())
                );
            }

            let find = |wanted| GroupBox::find(&groups, wanted);
            let content = find(Group::Content).unwrap();
            let top = find(Group::Title).unwrap_or(content);
            prop_assert!(content.height >= 160.0 && top.x == content.x && top.y <= content.y);
            for &(area, group) in &layout.placed {
                let placed = find(group).unwrap();
                let on_its_side = match area {
                    Area::Left => placed.right() < content.x,
                    Area::Right => placed.x > content.right(),
                    Area::Above => placed.bottom() < top.y,
                    Area::Below => placed.y > content.bottom(),
                };
                prop_assert!(on_its_side);
            }
        }
    }
}
