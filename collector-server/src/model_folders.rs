//! Reads and writes the model folders that a command line names.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use tapsight_data::attention::Method;
use tapsight_data::model::{Model, PICTURE_CARD_FILE};
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::{self, AttentionModel};
use tapsight_predict::menu::MenuModel;
use tapsight_predict::picture::network::PictureModel;

use crate::scratch::Scratch;
use crate::{embedded, files};

/// A user can give this word in place of a model's folder to mean the shipped model.
const SHIPPED: &str = "shipped";

/// Reads those files in `names` that exist in `folder`, and passes them to `load`. Without a
/// folder, it reads the shipped model's files.
fn model<T>(
    folder: Option<&Path>,
    names: &[&'static str],
    load: impl FnOnce(ModelFiles) -> Result<T, tapsight_predict::Error>,
) -> Result<T> {
    let folder = folder.filter(|folder| *folder != Path::new(SHIPPED) || folder.exists());
    let mut model = ModelFiles::default();
    for &name in names {
        let bytes = match folder.map(|folder| folder.join(name)) {
            Some(file) => file.exists().then(|| files::read(&file)).transpose()?,
            None => embedded::shipped(name),
        };
        model.0.extend(bytes.map(|bytes| (name, bytes)));
    }
    load(model).with_context(|| {
        folder.map_or("the shipped model".into(), |folder| {
            folder.display().to_string()
        })
    })
}

/// Loads the menu model in `folder`, or else the shipped one. A model from a folder is checked
/// against its card.
pub fn menu_model(folder: Option<&Path>) -> Result<(MenuModel, ModelFiles)> {
    model(folder, &Model::Menu.files(), |files| {
        let mut model = MenuModel::load(&files)?;
        if folder.is_some() {
            model.verify(&files)?;
        }
        Ok((model, files))
    })
}

/// Loads the attention model for `method` or, without one, for the best method that has a model.
/// Also returns the files of every method that it looked for.
pub fn attention_model(
    folder: Option<&Path>,
    method: Option<Method>,
) -> Result<(AttentionModel, ModelFiles)> {
    let methods = method.map_or(Method::ALL.to_vec(), |method| vec![method]);
    model(
        folder,
        &Vec::from_iter(
            methods
                .iter()
                .flat_map(|&method| Model::Attention(method).files()),
        ),
        |files| {
            let load = |method: Method| {
                let mut model = AttentionModel::load(&files, method)?;
                if folder.is_some() {
                    model.verify(&files)?;
                }
                Ok::<_, tapsight_predict::Error>(model)
            };
            let present = attention::methods(&files);
            let best = load(present.first().copied().unwrap_or(methods[0]))?;
            // The caller also gets the other methods' files, so check those too if they come from a
            // folder.
            for &other in present.iter().skip(1).filter(|_| folder.is_some()) {
                load(other)?;
            }
            Ok((best, files))
        },
    )
}

/// Reads the picture model in `folder`, or else the shipped one. A model from a folder is checked
/// against its card.
pub fn picture_model(folder: Option<&Path>) -> Result<ModelFiles> {
    model(folder, &Model::Picture.files(), |files| {
        if folder.is_some() {
            PictureModel::load(&files)?.verify(&files)?;
        }
        Ok(files)
    })
}

/// Like [`picture_model`], for a folder that may hold only other models.
pub fn picture_model_or_shipped(folder: Option<&Path>) -> Result<ModelFiles> {
    picture_model(folder.filter(|folder| folder.join(PICTURE_CARD_FILE).exists()))
}

/// Checks, before training starts, that `folder` can be created and that saving there would not
/// overwrite a model from a newer release.
pub fn check_model_folder(folder: &Path, card: &str) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let card = folder.join(card);
    if card.exists() {
        tapsight_data::card::FORMAT
            .read_json::<serde::de::IgnoredAny>(&files::read(&card)?)
            .with_context(|| card.display().to_string())?;
    }
    Ok(())
}

/// Saves a model in `folder`. `names` lists every file that such a model can have. An earlier
/// model's files are replaced or removed only after every new file is on disk.
pub fn save_model(model: &ModelFiles, names: &[&'static str], folder: &Path) -> Result<()> {
    let draft = Scratch::new_in(folder)?;
    for (name, bytes) in &model.0 {
        let write = |mut file: std::fs::File| file.write_all(bytes).and_then(|()| file.sync_all());
        let written = std::fs::File::create(draft.path().join(name)).and_then(write);
        written.with_context(|| folder.join(name).display().to_string())?;
    }
    for &name in names {
        let path = folder.join(name);
        match model.0.get(name) {
            Some(_) => std::fs::rename(draft.path().join(name), &path)
                .with_context(|| path.display().to_string())?,
            None if path.exists() => std::fs::remove_file(&path)?,
            None => {}
        }
    }
    Ok(())
}
