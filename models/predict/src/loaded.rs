//! A loaded model of any kind, so that code which stores or verifies models need not know the
//! kinds.

use tapsight_data::card::Card;
use tapsight_data::model::Model;

use crate::attention::AttentionModel;
use crate::menu::MenuModel;
use crate::picture::network::PictureModel;
use crate::{Error, ModelFiles};

pub enum LoadedModel {
    Menu(Box<MenuModel>),
    Attention(Box<AttentionModel>),
    Picture(Box<PictureModel>),
}

impl LoadedModel {
    pub fn load(model: Model, files: &ModelFiles) -> Result<Self, Error> {
        Ok(match model {
            Model::Menu => Self::Menu(MenuModel::load(files)?.into()),
            Model::Attention(method) => {
                Self::Attention(AttentionModel::load(files, method)?.into())
            }
            Model::Picture => Self::Picture(PictureModel::load(files)?.into()),
        })
    }

    /// Fails unless the model's output for a known input, and its files' checksums, match its card.
    pub fn verify(&mut self, files: &ModelFiles) -> Result<(), Error> {
        match self {
            Self::Menu(model) => model.verify(files),
            Self::Attention(model) => model.verify(files),
            Self::Picture(model) => model.verify(files),
        }
    }

    pub fn card(&self) -> &Card {
        match self {
            Self::Menu(model) => &model.card,
            Self::Attention(model) => &model.card,
            Self::Picture(model) => &model.card,
        }
    }

    pub fn as_menu(&mut self) -> Option<&mut MenuModel> {
        let Self::Menu(model) = self else { return None };
        Some(model)
    }

    pub fn as_picture(&mut self) -> Option<&mut PictureModel> {
        let Self::Picture(model) = self else {
            return None;
        };
        Some(model)
    }

    pub fn as_attention(&mut self) -> Option<&mut AttentionModel> {
        let Self::Attention(model) = self else {
            return None;
        };
        Some(model)
    }
}
