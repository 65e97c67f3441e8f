//! The study that the dashboard has open, as its views see it.

use leptos::prelude::*;
use tapsight_data::named_enum;
use tapsight_study::api::research::StudyDetail;
use tapsight_study::kinds::Kind;

use super::client::encoded;
use crate::studio::Studio;

named_enum! {
    pub enum View { Overview = "overview", Sessions = "sessions", Figures = "figures", Model = "model", Export = "export", Design = "design" }
}

#[derive(Clone, Copy)]
pub struct Study {
    pub studio: Studio,
    pub name: StoredValue<String>,
    /// None only before any view is shown.
    pub detail: RwSignal<Option<StudyDetail>>,
}

impl Study {
    pub fn name(self) -> String {
        self.name.get_value()
    }

    /// Of the API. `rest` is empty, or starts with `/`.
    pub fn path(self, rest: &str) -> String {
        format!(
            "research/studies/{}{rest}",
            encoded(&self.name.read_value())
        )
    }

    pub fn query(self, view: View) -> String {
        format!("?study={}&view={view}", encoded(&self.name.read_value()))
    }

    /// Part of what is known of it, which notifies only when that part changes.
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
