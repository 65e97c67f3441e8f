//! The study that the dashboard has open, as its views see it.

use leptos::prelude::*;
use tapsight_data::named_enum;
use tapsight_study::api::research::StudyDetail;
use tapsight_study::kinds::Kind;

use super::client::encoded;
use crate::studio::Studio;

named_enum! {
    /// The tabs of a study's page.
    pub enum View {
        Overview = "overview",
        Sessions = "sessions",
        Figures = "figures",
        Model = "model",
        Export = "export",
        Design = "design"
    }
}

#[derive(Clone, Copy)]
pub struct Study {
    pub studio: Studio,
    pub name: StoredValue<String>,
    /// What the server says about the study. It is `None` until it has been fetched, and no view is
    /// shown before then.
    pub detail: RwSignal<Option<StudyDetail>>,
}

impl Study {
    pub fn name(self) -> String {
        self.name.get_value()
    }

    /// The study's path in the API, followed by `rest`, which is empty or starts with `/`.
    pub fn path(self, rest: &str) -> String {
        format!(
            "research/studies/{}{rest}",
            encoded(&self.name.read_value())
        )
    }

    /// The query string of the link to one of the study's views.
    pub fn query(self, view: View) -> String {
        format!("?study={}&view={view}", encoded(&self.name.read_value()))
    }

    /// A memo of one part of the study's detail, which notifies only when that part changes.
    pub fn part<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        read: fn(&StudyDetail) -> T,
    ) -> Memo<T> {
        Memo::new(move |_| self.detail.read().as_ref().map(read).unwrap_or_default())
    }

    pub fn kind(self) -> Kind {
        let detail = self.detail.read_untracked();
        detail
            .as_ref()
            .map_or(Kind::ALL[0], |detail| detail.overview.kind)
    }
}
