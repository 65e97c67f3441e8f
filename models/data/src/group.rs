//! The groups that the parts of an interface belong to, and their boxes.

use serde::{Deserialize, Serialize};

use crate::geometry::ScreenBox;
use crate::named_enum;

named_enum! {
    /// What a part of an interface is for (Xu et al., Figure 2).
    pub enum Group {
        Title = "G1",
        Content = "G2",
        Formatting = "G3",
        Settings = "G4",
        Finish = "G5",
        Profile = "G6",
        Image = "G7",
        Window = "G8",
        /// Something to read.
        Text = "text",
        Other = "other",
    }
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Title => "Title",
            Self::Content => "Main text",
            Self::Formatting => "Formatting",
            Self::Settings => "Settings",
            Self::Finish => "Finish",
            Self::Profile => "Profile",
            Self::Image => "Image",
            Self::Window => "Dialog",
            Self::Text => "Text to read",
            Self::Other => "Other",
        }
    }

    /// Whether people type text into this group.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Title | Self::Content)
    }
}

/// A box on the screen, and the group that it belongs to. In files it is `[group, box]`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Group, ScreenBox)", into = "(Group, ScreenBox)")]
pub struct GroupBox {
    pub group: Group,
    pub area: ScreenBox,
}

impl GroupBox {
    pub fn new(group: Group, area: impl Into<ScreenBox>) -> Self {
        Self {
            group,
            area: area.into(),
        }
    }

    /// The area of the first of `boxes` that belongs to `group`.
    pub fn find(boxes: &[Self], group: Group) -> Option<ScreenBox> {
        boxes
            .iter()
            .find(|found| found.group == group)
            .map(|found| found.area)
    }
}

impl From<(Group, ScreenBox)> for GroupBox {
    fn from((group, area): (Group, ScreenBox)) -> Self {
        Self { group, area }
    }
}

impl From<GroupBox> for (Group, ScreenBox) {
    fn from(GroupBox { group, area }: GroupBox) -> Self {
        (group, area)
    }
}
