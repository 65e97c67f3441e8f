//! Helpers for tests of the editing study.

use tapsight_data::geometry::ScreenBox;

use super::browser::Browser;
use super::server::{Export, Server};

pub const CONTENT: &str = "[data-group=G2] [contenteditable]";

/// The settings of an editing study with one task in one application.
pub fn one_task(application: &str) -> String {
    format!(
        "kind = 'editing'\napplications = ['{application}']\nlayouts = 1\nrounds = \
         1\ntasks_per_round = [1]\ncalibration = false\n"
    )
}

/// Starts a server with the study in `file`, and takes a desktop browser as far as the editor.
pub async fn in_editor(file: &str) -> (Server, Browser) {
    let server = Server::with_study(file).await;
    let browser = Browser::desktop().await;
    browser.go(&server.link("s")).await;
    assert_eq!(browser.read_on().await, "editor");
    (server, browser)
}

impl Browser {
    pub async fn groups(&self) -> Vec<(String, ScreenBox)> {
        self.eval("$$('[data-group]').map(group => [group.dataset.group, box(group)])")
            .await
    }

    pub async fn press_named(&self, name: &str) {
        self.press(&format!("[aria-label='{name}']")).await;
    }

    pub async fn markup(&self) -> String {
        self.eval(&format!("$('{CONTENT}').innerHTML")).await
    }

    /// Ends the only task of study `s`, and exports the study.
    pub async fn hand_in(&self, server: &Server) -> Export {
        self.leave_by("[data-action=finish]").await;
        self.finish().await;
        self.assert_no_errors().await;
        server.export("s")
    }
}
