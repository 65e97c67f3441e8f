//! The project being worked on: its changes, their undoing, and its copy in the browser's storage.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tapsight_project::history::History;
use tapsight_project::open::OpenProject;
use tapsight_project::{DesignKind, Project};
use tapsight_stimuli::dom::{listen, now_ms};
use web_sys::{Storage, StorageEvent};

use crate::route::{Route, Tab};
use crate::ui::notice::Notices;

const KEY: &str = "tapsight/project";
/// What this release could not read goes here, so that it is not written over.
const UNREADABLE_KEY: &str = "tapsight/unreadable-project";
const SAVE_DELAY_MS: u32 = 300;

#[derive(Clone, Copy)]
pub struct Work {
    open: RwSignal<OpenProject>,
    history: RwSignal<History<OpenProject>>,
    saving: StoredValue<Option<Timeout>, LocalStorage>,
    route: Route,
    notices: Notices,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn stored(notices: Notices) -> Option<Project> {
    let text = storage()?.get_item(KEY).ok()??;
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
            saving: StoredValue::new_local(None),
            route,
            notices,
        };
        listen(&window(), "pagehide", move |_: &web_sys::Event| work.save());
        listen(
            &document(),
            "visibilitychange",
            move |_: &web_sys::Event| work.save(),
        );
        // Another tab's work comes here too, so that neither writes over the other's.
        listen(&window(), "storage", move |event: &StorageEvent| {
            if let Some(theirs) = (event.key().as_deref() == Some(KEY))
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

    /// Opens the design in the address, if it has one. Otherwise a shared design on this page goes
    /// into the address.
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
            Ok(shared) => drop(self.change(None, |open| open.open_shared(shared, kind))),
            Err(cause) => self.notices.fault(format!(
                "The design in this link could not be opened: {cause}."
            )),
        }
    }

    fn shared_link(self, kind: DesignKind) -> Option<String> {
        self.open
            .with_untracked(|open| open.is_shared(kind).then(|| open.shown.link(kind)))
    }

    /// A shared design is never stored. It lives in the address, with its changes, so that it
    /// survives a reload.
    fn update_address(self) {
        let tab = untrack(|| self.route.tab());
        let Some(kind) = tab.kind() else { return };
        match self.shared_link(kind) {
            Some(link) => self.route.set_fragment(&format!("{tab}={link}")),
            None if untrack(|| self.route.fragment()).0 == tab.name() => {
                self.route.clear_fragment()
            }
            None => {}
        }
    }

    pub fn is_shared(self, kind: DesignKind) -> bool {
        self.open.read().is_shared(kind)
    }

    pub fn file(self, kind: DesignKind) -> String {
        self.open.read_untracked().to_save(kind).write()
    }

    pub fn with<T>(self, read: impl FnOnce(&Project) -> T) -> T {
        read(&self.open.read().shown)
    }

    /// Gives whether anything changed.
    fn change(self, run: Option<&'static str>, change: impl FnOnce(&mut OpenProject)) -> bool {
        let mut changed = self.open.get_untracked();
        change(&mut changed);
        let differs = changed != *self.open.read_untracked();
        if differs {
            let before = std::mem::replace(&mut *self.open.write(), changed);
            self.history.write().record(before, run, now_ms());
        }
        differs
    }

    pub fn edit(self, change: impl FnOnce(&mut Project)) {
        self.edit_in(None, change);
    }

    /// Changes in quick succession under one `run` are undone together.
    pub fn edit_in(self, run: Option<&'static str>, change: impl FnOnce(&mut Project)) {
        self.edit_open(run, |open| change(&mut open.shown));
    }

    pub fn edit_open(self, run: Option<&'static str>, change: impl FnOnce(&mut OpenProject)) {
        if self.change(run, change) {
            self.save_soon();
        }
    }

    pub fn can_step(self, back: bool) -> bool {
        self.history.read().can_step(back)
    }

    /// Undoes or redoes, and goes to the page that shows it.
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
        // Browsers limit how often the address may change, so a burst of edits waits for its end.
        if self.saving.read_value().is_none() {
            self.update_address();
        }
        self.saving
            .set_value(Some(Timeout::new(SAVE_DELAY_MS, move || self.save())));
    }

    fn save(self) {
        let is_due = self
            .saving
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
                .set_item(KEY, &self.open.read_untracked().own().write())
                .is_err()
        }) {
            self.notices.fault(
                "This browser cannot store your work, so a reload would lose it. Use Save to keep \
                 it as a file.",
            );
        }
    }
}
