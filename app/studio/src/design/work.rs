//! The project being worked on, with its undo history and its copy in the browser's storage.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use tapsight_project::history::History;
use tapsight_project::open::OpenProject;
use tapsight_project::{DesignKind, Project};
use tapsight_stimuli::dom::{listen, now_ms};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Storage, StorageEvent};

use super::originals::{self, Originals};

use crate::remembered;
use crate::route::{Route, Tab};
use crate::ui::notice::Notices;

const PROJECT_KEY: &str = "tapsight/project";
/// A stored project that this release cannot read is copied to this key, so that it is not lost at
/// the next save.
const UNREADABLE_KEY: &str = "tapsight/unreadable-project";
const SAVE_DELAY_MS: u32 = 300;
const CANNOT_STORE: &str = "This browser cannot store your work, so a reload would lose it. Use \
                            Save to keep it as a file.";

const SHARED_IMAGES: &str = "shared-images";

/// The pictures that the designer has dropped on a shared design. Its link cannot carry them
/// through a reload, so the tab remembers them.
#[derive(Default, Serialize, Deserialize)]
struct SharedImages {
    link: String,
    images: Vec<Arc<str>>,
}

#[derive(Clone, Copy)]
pub struct Work {
    open: RwSignal<OpenProject>,
    history: RwSignal<History<OpenProject>>,
    /// The timer of the next save. It is `None` when there are no unsaved changes.
    save_timer: StoredValue<Option<Timeout>, LocalStorage>,
    pub originals: Originals,
    route: Route,
    notices: Notices,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Reads the project from the browser's storage.
fn stored(notices: Notices) -> Option<Project> {
    let text = storage()?.get_item(PROJECT_KEY).ok()??;
    let set_aside = |cause: &_| {
        storage().map(|storage| storage.set_item(UNREADABLE_KEY, &text));
        notices.fault(format!(
            "Your earlier work could not be opened: {cause}. The browser keeps it under \
             {UNREADABLE_KEY}."
        ));
    };
    Project::read(text.as_bytes()).inspect_err(set_aside).ok()
}

impl Work {
    pub fn new(route: Route, notices: Notices) -> Self {
        let open = RwSignal::new(OpenProject::new(stored(notices).unwrap_or_default()));
        let work = Self {
            open,
            history: RwSignal::default(),
            save_timer: StoredValue::new_local(None),
            originals: Originals::new(),
            route,
            notices,
        };
        work.keep_pictures();
        listen(&window(), "pagehide", move |_: &web_sys::Event| work.save());
        listen(
            &document(),
            "visibilitychange",
            move |_: &web_sys::Event| work.save(),
        );
        // Changes made in another browser tab are applied here too, so that neither tab overwrites
        // the other's work.
        listen(&window(), "storage", move |event: &StorageEvent| {
            if let Some(theirs) = (event.key().as_deref() == Some(PROJECT_KEY))
                .then(|| stored(notices))
                .flatten()
            {
                work.change(Some("tab"), |open| open.set_own(theirs));
            }
        });
        work.follow_address();
        Effect::watch(
            move || route.fragment(),
            move |_, _, _| work.follow_address(),
            false,
        );
        work
    }

    /// Keeps the files of the project's pictures in the browser's storage, and removes those that
    /// earlier visits left unused.
    fn keep_pictures(self) {
        spawn_local(originals::remove_unused(|key| {
            let text = |name| storage()?.get_item(name).ok()?;
            let mut projects = [PROJECT_KEY, UNREADABLE_KEY].into_iter().filter_map(text);
            let shared: SharedImages = remembered::read(SHARED_IMAGES).unwrap_or_default();
            projects.any(|text| text.contains(key))
                || shared.images.iter().any(|image| **image == *key)
        }));
        let images = Memo::new(move |_| {
            self.with(|project| {
                Vec::from_iter(project.pictures().map(|picture| picture.image.clone()))
            })
        });
        Effect::new(move || {
            for image in images.get() {
                spawn_local(async move {
                    // Holding the file lets undo bring it back after another tab has removed it.
                    self.originals.get(&image).await.ok();
                    if !self.originals.keep(&image).await {
                        self.notices.fault(CANNOT_STORE);
                    }
                });
            }
        });
    }

    /// Opens the shared design in the address, if there is one. Otherwise, if this page shows a
    /// shared design, writes that into the address.
    fn follow_address(self) {
        let (name, design) = untrack(|| self.route.fragment());
        let Some(kind) = name
            .parse()
            .ok()
            .and_then(Tab::kind)
            .filter(|_| !design.is_empty())
        else {
            return self.update_address();
        };
        if self.shared_link(kind).as_ref() == Some(&design) {
            return;
        }
        match Project::from_link(&design) {
            Ok(mut shared) => {
                let known: SharedImages = remembered::read(SHARED_IMAGES).unwrap_or_default();
                if known.link == design {
                    for (picture, image) in shared.pictures_mut().zip(known.images) {
                        picture.image = image;
                    }
                }
                self.change(None, |open| open.open_shared(shared, kind));
            }
            Err(cause) => self.notices.fault(format!(
                "The design in this link could not be opened: {cause}."
            )),
        }
    }

    fn shared_link(self, kind: DesignKind) -> Option<String> {
        self.open
            .with_untracked(|open| open.is_shared(kind).then(|| open.shown.link(kind)))
    }

    /// Keeps the address in step with the shared design on this page. A shared design is never
    /// stored, so it is the address that carries it and any changes to it through a reload.
    fn update_address(self) {
        let tab = untrack(|| self.route.tab());
        let Some(kind) = tab.kind() else { return };
        match self.shared_link(kind) {
            Some(link) => {
                self.route.set_fragment(&format!("{tab}={link}"));
                if kind == DesignKind::Screens {
                    let open = self.open.read_untracked();
                    let shown = open
                        .shown
                        .screens
                        .iter()
                        .filter_map(|(_, screen)| screen.shown_picture());
                    let images = shown.map(|picture| picture.image.clone()).collect();
                    remembered::write(SHARED_IMAGES, &SharedImages { link, images });
                }
            }
            None if untrack(|| self.route.fragment()).0 == tab.name() => {
                self.route.clear_fragment()
            }
            None => {}
        }
    }

    pub fn is_shared(self, kind: DesignKind) -> bool {
        self.open.read().is_shared(kind)
    }

    /// The project that Save writes.
    pub fn to_save(self, kind: DesignKind) -> Project {
        self.open.read_untracked().to_save(kind)
    }

    pub fn with<T>(self, read: impl FnOnce(&Project) -> T) -> T {
        read(&self.open.read().shown)
    }

    /// Applies a change and records it for undo, without saving it. Returns whether anything
    /// changed.
    fn change(self, burst: Option<&'static str>, change: impl FnOnce(&mut OpenProject)) -> bool {
        let mut changed = self.open.get_untracked();
        change(&mut changed);
        let differs = changed != *self.open.read_untracked();
        if differs {
            let before = std::mem::replace(&mut *self.open.write(), changed);
            self.history.write().record(before, burst, now_ms());
        }
        differs
    }

    pub fn edit(self, change: impl FnOnce(&mut Project)) {
        self.edit_in(None, change);
    }

    /// Changes the project. Changes in quick succession with the same `burst` name are undone
    /// together.
    pub fn edit_in(self, burst: Option<&'static str>, change: impl FnOnce(&mut Project)) {
        self.edit_open(burst, |open| change(&mut open.shown));
    }

    pub fn edit_open(self, burst: Option<&'static str>, change: impl FnOnce(&mut OpenProject)) {
        if self.change(burst, change) {
            self.save_soon();
        }
    }

    pub fn can_step(self, back: bool) -> bool {
        self.history.read().can_step(back)
    }

    /// Undoes a step if `back` is true, and otherwise redoes one. Then goes to the page that shows
    /// what changed.
    pub fn step(self, back: bool) {
        let before = self.open.get_untracked().shown;
        self.history.write().step(&mut self.open.write(), back);
        self.save_soon();
        let after = self.open.get_untracked().shown;
        let tab = match (
            before.screens != after.screens,
            (before.menus, before.input) != (after.menus, after.input),
        ) {
            (true, false) => Tab::Attention,
            (false, true) => Tab::Menu,
            _ => return,
        };
        if tab != untrack(|| self.route.tab()) {
            self.route.go(tab, "");
        }
    }

    fn save_soon(self) {
        // Browsers limit how often the address may change, so during a burst of edits it is updated
        // only at the first edit and at the save.
        if self.save_timer.read_value().is_none() {
            self.update_address();
        }
        self.save_timer
            .set_value(Some(Timeout::new(SAVE_DELAY_MS, move || self.save())));
    }

    fn save(self) {
        let is_due = self
            .save_timer
            .write_value()
            .take()
            .map(Timeout::cancel)
            .is_some();
        if !is_due {
            return;
        }
        self.update_address();
        if storage().is_none_or(|storage| {
            storage
                .set_item(PROJECT_KEY, &self.open.read_untracked().own().write())
                .is_err()
        }) {
            self.notices.fault(CANNOT_STORE);
        }
    }
}
