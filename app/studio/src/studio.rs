//! What every page of the studio shares.

use leptos::prelude::*;
use tapsight_project::Side;
use tapsight_stimuli::editor::Draft;

use crate::dashboard::client::Client;
use crate::design::work::Work;
use crate::models::Models;
use crate::route::Route;
use crate::ui::notice::Notices;

/// The state that is kept when the user switches between the studio's tabs.
#[derive(Clone, Copy)]
pub struct Studio {
    pub route: Route,
    pub work: Work,
    pub models: Models,
    pub client: Client,
    pub notices: Notices,
    /// What is written in the editor of each design.
    pub drafts: StoredValue<[Draft; 2]>,
    /// How often the designer has asked for a new task.
    pub restarts: RwSignal<u32>,
    /// Which of the drafts is shown while there is only one design. The other draft is kept so that
    /// an undo can bring it back.
    pub kept_side: RwSignal<Side>,
    /// The attention page's view and method, as the query of a link.
    pub view_query: StoredValue<String>,
}
