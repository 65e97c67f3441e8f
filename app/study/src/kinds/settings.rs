//! Dispatches to each kind's own settings.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::contract::OwnSettings;
use super::editing::settings::EditingSettings;
use super::menu::settings::MenuSettings;
use super::picture::settings::PictureSettings;
use super::{Kind, StoredKeys, editing, menu, picture};
use crate::phrases::Phrases;
use crate::session::settings::{SharedSettings, keys_of};

/// The part of a definition that only one kind of study has.
#[derive(Debug, Clone, PartialEq)]
pub enum KindSettings {
    Menu(MenuSettings),
    Editing(EditingSettings),
    Picture(PictureSettings),
}

impl KindSettings {
    /// The default texts and settings of a kind.
    pub(crate) fn preset(kind: Kind, phrases: Phrases) -> (SharedSettings, Self) {
        match kind {
            Kind::Menu => (
                menu::texts::preset(phrases),
                Self::Menu(MenuSettings::default()),
            ),
            Kind::Picture => (
                picture::texts::preset(phrases),
                Self::Picture(PictureSettings::default()),
            ),
            Kind::Editing => (
                editing::texts::preset(phrases),
                Self::Editing(EditingSettings::default()),
            ),
        }
    }

    /// Reads the keys of `kind` from a whole definition, and ignores all others.
    pub(crate) fn read<'de, D: Deserializer<'de>>(
        kind: Kind,
        definition: D,
    ) -> Result<Self, D::Error> {
        match kind {
            Kind::Menu => MenuSettings::deserialize(definition).map(Self::Menu),
            Kind::Editing => EditingSettings::deserialize(definition).map(Self::Editing),
            Kind::Picture => PictureSettings::deserialize(definition).map(Self::Picture),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Menu(_) => Kind::Menu,
            Self::Editing(_) => Kind::Editing,
            Self::Picture(_) => Kind::Picture,
        }
    }

    pub fn get(&self) -> &dyn OwnSettings {
        match self {
            Self::Menu(own) => own,
            Self::Editing(own) => own,
            Self::Picture(own) => own,
        }
    }

    pub(crate) fn get_mut(&mut self) -> &mut dyn OwnSettings {
        match self {
            Self::Menu(own) => own,
            Self::Editing(own) => own,
            Self::Picture(own) => own,
        }
    }

    /// The keys that a file of this kind may have, besides the shared ones.
    pub(crate) fn keys(&self) -> Vec<String> {
        match self {
            // An empty list of tasks is not stored.
            Self::Menu(own) => [keys_of(own), vec!["tasks".into()]].concat(),
            Self::Editing(own) => keys_of(own),
            Self::Picture(own) => keys_of(own),
        }
    }
}

impl Serialize for KindSettings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = self.kind();
        match self {
            Self::Menu(own) => StoredKeys {
                kind,
                first: own,
                second: EditingSettings::default(),
            }
            .serialize(serializer),
            Self::Editing(own) => StoredKeys {
                kind,
                first: MenuSettings::default(),
                second: own,
            }
            .serialize(serializer),
            Self::Picture(own) => StoredKeys {
                kind,
                first: own,
                second: (),
            }
            .serialize(serializer),
        }
    }
}
