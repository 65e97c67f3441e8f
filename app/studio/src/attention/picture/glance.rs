//! Keeps the prediction from a picture's pixels up to date.

use std::rc::Rc;
use std::sync::Arc;

use gloo::file::ObjectUrl;
use gloo::file::futures::read_as_bytes;
use leptos::prelude::*;
use tapsight_project::Side;
use tapsight_protocol::{Answer, Request};
use wasm_bindgen_futures::spawn_local;

use crate::attention::page::{Glance, Page};
use crate::design::originals::{MISSING, Originals};
use crate::models::Reply;
use crate::models::status::Prediction;
use crate::ui::sentence;

/// The file of the picture that a design shows.
struct Loaded {
    bytes: Vec<u8>,
    address: ObjectUrl,
}

async fn load(originals: Originals, image: &Arc<str>) -> Result<Rc<Loaded>, String> {
    let file = originals.get(image).await?;
    Ok(Rc::new(Loaded {
        bytes: read_as_bytes(&file).await.map_err(|_| MISSING)?,
        address: file.into(),
    }))
}

fn glance_in(reply: Reply) -> Option<Arc<Glance>> {
    let Ok(Answer::Glance {
        map,
        elements,
        first_looks,
    }) = reply
    else {
        return None;
    };
    Some(Arc::new(Glance {
        map: Arc::new(map),
        elements,
        first_looks,
    }))
}

/// Loads and predicts the design's image whenever that changes. Returns the address at which the
/// browser can show it.
pub(super) fn follow(page: Page, side: Side) -> Signal<Option<String>> {
    let outcome = page.outcome(side);
    let image = page.designs.part(side, |design| {
        Some(design.shown_picture()?.image.clone()).filter(|image| !image.is_empty())
    });
    let viewed_as = page
        .designs
        .part(side, |design| Some(design.shown_picture()?.page()));
    // The last image that was loaded, and its file or why it has none.
    let latest = RwSignal::new_local(None::<(Arc<str>, Result<Rc<Loaded>, String>)>);
    Effect::new(move || {
        let Some(wanted) = image.get() else { return };
        spawn_local(async move {
            let file = load(page.studio.work.originals, &wanted).await;
            let is_still_wanted = image.try_get_untracked().flatten().as_ref() == Some(&wanted);
            if is_still_wanted {
                latest.set(Some((wanted, file)));
            }
        });
    });
    // The file of the present image, once loading it has ended.
    let file = move || {
        let (loaded_image, file) = latest.get()?;
        (image.get() == Some(loaded_image)).then_some(file)
    };

    Effect::new(move || {
        viewed_as.track();
        image.track();
        outcome.glance.set(None);
        outcome.glance_prediction.set(match file() {
            Some(Err(cause)) => Prediction::Failed(sentence(&cause)),
            _ => Prediction::Loading,
        });
    });
    let ask = move || {
        let request = Request::Glance {
            file: file()?.ok()?.bytes.clone(),
            page: viewed_as.get()?,
        };
        Some((request, (image.get(), viewed_as.get())))
    };
    page.studio.models.follow(ask, move |reply, asked| {
        if asked == (image.get_untracked(), viewed_as.get_untracked()) {
            Prediction::note(outcome.glance_prediction, &reply);
            outcome.glance.set(glance_in(reply));
        }
    });
    Signal::derive(move || Some(file()?.ok()?.address.to_string()))
}
