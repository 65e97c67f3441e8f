//! Fetches a session's pictures, a step before they are needed.

use std::cell::RefCell;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use tapsight_study::api::participant::PictureRequest;
use tapsight_study::api::problem::Problem;
use tapsight_study::kinds::picture::plan::Task;

use crate::net;
use crate::session::Session;

/// A screen gets at most this many of the picture's pixels for each CSS pixel. More would hardly show,
/// and would take much longer to fetch.
const MOST_PIXEL_RATIO: f32 = 2.0;
/// This many downloads are kept: the current picture's, the next one's and the last one's.
const KEPT: usize = 3;

/// It ends with the picture's address in this page, or with a refusal that will not pass.
pub type Download = Shared<LocalBoxFuture<'static, Result<ObjectUrl, Problem>>>;

thread_local! {
    /// The downloads that were asked for last, each with its request.
    static DOWNLOADS: RefCell<Vec<(PictureRequest, Download)>> = const { RefCell::new(Vec::new()) };
}

async fn fetch(body: String) -> Result<ObjectUrl, Problem> {
    let mut failures = 0;
    loop {
        match net::file("picture", &body, failures).await {
            Ok(file) => return Ok(Blob::from(file).into()),
            Err(problem) if !problem.reason.is_passing() => return Err(problem),
            Err(_) => net::back_off(failures).await,
        }
        failures += 1;
    }
}

/// The download of a task's picture, in a size that suits the window. It begins when it is first awaited.
pub fn of(session: Session, task: &Task) -> Download {
    let window = session.viewport.get_untracked();
    let [width_px, _] = task.shown_size_px([window.width, window.height]);
    let request = PictureRequest {
        ticket: session.outbox().ticket.clone(),
        id: task.image.id.clone(),
        width: (width_px * window.pixel_ratio.min(MOST_PIXEL_RATIO)) as usize,
    };
    DOWNLOADS.with_borrow_mut(|downloads| {
        let earlier = downloads
            .iter()
            .position(|(known, _)| known.id == request.id && known.width >= request.width);
        let (request, download) = match earlier {
            Some(index) => downloads.remove(index),
            None => {
                let download = fetch(net::json(&request)).boxed_local().shared();
                (request, download)
            }
        };
        downloads.insert(0, (request, download.clone()));
        downloads.truncate(KEPT);
        download
    })
}
