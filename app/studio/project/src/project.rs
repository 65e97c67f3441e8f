//! A project, with its file and its links.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use tapsight_data::ReadError;
use tapsight_data::format::Format;
use tapsight_data::menu::Input;

use crate::menu::MenuDesign;
use crate::pair::{Pair, Side};
use crate::picture::Picture;
use crate::screen::ScreenDesign;

pub const FORMAT: Format = Format {
    kind: "project",
    version: 2,
};

/// The two halves of a project. Each has its own page in the studio.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DesignKind {
    Screens,
    Menus,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Project {
    format: String,
    pub screens: Pair<ScreenDesign>,
    pub menus: Pair<MenuDesign>,
    /// The input device that the menus' times are predicted for.
    pub input: Input,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            format: FORMAT.to_string(),
            screens: Pair::default(),
            menus: Pair::default(),
            input: Input::Touch,
        }
    }
}

impl Project {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut project: Self = FORMAT.read_json(bytes)?;
        if project.format
            == (Format {
                version: 1,
                ..FORMAT
            })
            .to_string()
        {
            project.menus.a.upgrade_flat_text();
            project
                .menus
                .b
                .iter_mut()
                .for_each(MenuDesign::upgrade_flat_text);
        }
        project.format = FORMAT.to_string();
        let in_design =
            |side: Side| move |cause: String| ReadError::File(format!("design {side}: {cause}"));
        project
            .screens
            .iter()
            .try_for_each(|(side, screen)| screen.check().map_err(in_design(side)))?;
        project
            .menus
            .iter()
            .try_for_each(|(side, menu)| menu.check().map_err(in_design(side)))?;
        Ok(project)
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("a project has only text and numbers")
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.screens
            .iter()
            .filter_map(|(_, screen)| screen.picture.as_ref())
    }

    pub fn pictures_mut(&mut self) -> impl Iterator<Item = &mut Picture> {
        let screens = [&mut self.screens.a].into_iter().chain(&mut self.screens.b);
        screens.filter_map(|screen| screen.picture.as_mut())
    }

    /// Replaces this project's menus or screens with those of `other`. The input device goes with
    /// the menus.
    pub fn adopt(&mut self, other: Self, kind: DesignKind) {
        match kind {
            DesignKind::Menus => {
                self.menus = other.menus;
                self.input = other.input;
            }
            DesignKind::Screens => self.screens = other.screens,
        }
    }

    /// Encodes the menus or the screens as text for a link's fragment. It leaves out whatever is
    /// not shown, and also a screenshot's image, which would not fit.
    pub fn link(&self, kind: DesignKind) -> String {
        let mut shared = Self::default();
        shared.adopt(self.clone(), kind);
        for side in Side::ALL {
            shared.screens.get_mut(side).strip();
            shared.menus.get_mut(side).strip();
        }
        BASE64_URL_SAFE_NO_PAD.encode(shared.write())
    }

    pub fn from_link(text: &str) -> Result<Self, ReadError> {
        Self::read(
            &BASE64_URL_SAFE_NO_PAD
                .decode(text)
                .map_err(|_| ReadError::File("it is cut short or changed".into()))?,
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tapsight_data::group::Group;
    use tapsight_data::picture::Size;
    use tapsight_study::session::definition::Definition;
    use tapsight_synthesis::layout::{Application, Layout};

    use super::*;
    use crate::picture::Area;

    proptest! {
        #[test]
        fn any_design_survives_its_file_its_link_and_its_study(
            labels in prop::collection::btree_set(r#"[a-z"'=<é設\\]([a-z ,"|]{0,6}[a-z])?"#, 2..9),
            uses in prop::collection::vec(0..5000u16, 9),
            application in prop::sample::select(&Application::ALL),
            seed: u64,
        ) {
            let mut project = Project::default();
            let labels = Vec::from_iter(labels);
            let mut menu = MenuDesign::default();
            menu.set_text(labels.join("\n"));
            menu.uses = labels
                .iter()
                .cloned()
                .zip(uses.iter().map(|&count| f32::from(count) + 0.5))
                .collect();
            project.menus.b = Some(menu);
            project.screens.b = Some(ScreenDesign {
                layout: Layout::synthesize(application, seed),
                ..ScreenDesign::default()
            });
            prop_assert_eq!(&Project::read(project.write().as_bytes()).unwrap(), &project);
            prop_assert_eq!(
                &Project::from_link(&project.link(DesignKind::Menus)).unwrap().menus,
                &project.menus
            );

            let plan = |kind| Definition::read(&project.study_file(kind, "s").unwrap())
                .unwrap()
                .plan("B", seed);
            let menus = plan(DesignKind::Menus);
            prop_assert_eq!(
                &Vec::from_iter(menus.menu_plan().unwrap().menus[0].menu.labels()),
                &labels
            );
            prop_assert!(
                (0..labels.len()).all(|item| menus
                    .trials()
                    .any(|trial| trial.menu == 0 && trial.target == item))
            );
            prop_assert!(
                plan(DesignKind::Screens)
                    .tasks()
                    .all(|task| task.layout == project.screens.get(Side::B).layout)
            );
        }
    }

    #[test]
    fn a_picture_stays_out_of_links_and_comes_from_no_other_host() {
        let mut project = Project::default();
        let size = Size {
            width: 800,
            height: 600,
        };
        let mut picture = Picture::new("https://example.org/a.png".into(), size);
        picture.areas.push(Area {
            name: "Logo".into(),
            group: Group::Text,
            place: [0.0, 0.0, 50.0, 50.0].into(),
        });
        project.screens.a.picture = Some(picture);
        project.screens.a.shows_picture = true;
        assert!(
            Project::read(project.write().as_bytes())
                .unwrap_err()
                .to_string()
                .contains("inside the file")
        );
        let shared = Project::from_link(&project.link(DesignKind::Screens))
            .unwrap()
            .screens
            .a;
        assert!(shared.boxes().len() == 1 && shared.picture.unwrap().image.is_empty());
    }
}
