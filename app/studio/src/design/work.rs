//! The project being worked on: its changes, their undoing, and its copy in the browser's storage.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tapsight_project::Project;
use tapsight_project::history::History;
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
    project: RwSignal<Project>,
    history: RwSignal<History<Project>>,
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
            "Your earlier work could not be opened: {cause}. The browser keeps it under {UNREADABLE_KEY}."
        ));
    };
    Project::read(text.as_bytes()).inspect_err(set_aside).ok()
}

impl Work {
    pub fn new(route: Route, notices: Notices) -> Self {
        let project = RwSignal::new(stored(notices).unwrap_or_default());
        let work = Self { project, history: RwSignal::default(), saving: StoredValue::new_local(None), route, notices };
        listen(&window(), "pagehide", move |_: &web_sys::Event| work.save());
        listen(&document(), "visibilitychange", move |_: &web_sys::Event| work.save());
        // Another tab's work comes here too, so that neither writes over the other's.
        listen(&window(), "storage", move |event: &StorageEvent| {
            if let Some(theirs) = (event.key().as_deref() == Some(KEY)).then(|| stored(notices)).flatten() {
                work.change(Some("tab"), |project| *project = theirs);
            }
        });
        let fragment = Memo::new(move |_| route.fragment());
        work.open_link(fragment.get_untracked());
        Effect::watch(move || fragment.get(), move |fragment, _, _| work.open_link(fragment.clone()), false);
        work
    }

    /// A shared design is stored only once it is changed, so looking at one costs nobody their own.
    fn open_link(self, (name, design): (String, String)) {
        let Some(kind) = name.parse().ok().and_then(Tab::kind).filter(|_| !design.is_empty()) else { return };
        self.save();
        match Project::from_link(&design).map(|shared| self.change(None, |project| project.adopt(shared, kind))) {
            Ok(true) => self.notices.tell("This design came with the link. Undo brings back your own."),
            Ok(false) => {}
            Err(cause) => self.notices.fault(format!("The design in this link could not be opened: {cause}.")),
        }
    }

    pub fn with<T>(self, read: impl FnOnce(&Project) -> T) -> T {
        self.project.with(read)
    }

    /// Gives whether anything changed.
    fn change(self, run: Option<&'static str>, change: impl FnOnce(&mut Project)) -> bool {
        let mut changed = self.project.get_untracked();
        change(&mut changed);
        let differs = changed != *self.project.read_untracked();
        if differs {
            let before = std::mem::replace(&mut *self.project.write(), changed);
            self.history.write().record(before, run, now_ms());
        }
        differs
    }

    pub fn edit(self, change: impl FnOnce(&mut Project)) {
        self.edit_in(None, change);
    }

    /// Changes in quick succession under one `run` are undone together.
    pub fn edit_in(self, run: Option<&'static str>, change: impl FnOnce(&mut Project)) {
        if self.change(run, change) {
            self.save_soon();
        }
    }

    pub fn can_step(self, back: bool) -> bool {
        self.history.read().can_step(back)
    }

    /// Undoes or redoes, and goes to the page that shows it.
    pub fn step(self, back: bool) {
        let before = self.project.get_untracked();
        self.history.write().step(&mut self.project.write(), back);
        self.save_soon();
        let after = self.project.get_untracked();
        let tab = match (before.screens != after.screens, (before.menus, before.input) != (after.menus, after.input)) {
            (true, false) => Tab::Attention,
            (false, true) => Tab::Menu,
            _ => return,
        };
        if tab != untrack(|| self.route.tab()) {
            self.route.go(tab, "");
        }
    }

    fn save_soon(self) {
        if self.saving.read_value().is_none() && !untrack(|| self.route.fragment()).1.is_empty() {
            self.route.clear_fragment();
        }
        self.saving.set_value(Some(Timeout::new(SAVE_DELAY_MS, move || self.save())));
    }

    fn save(self) {
        let is_due = self.saving.write_value().take().map(Timeout::cancel).is_some();
        if is_due
            && storage().is_none_or(|storage| storage.set_item(KEY, &self.project.read_untracked().write()).is_err())
        {
            self.notices.fault(
                "This browser cannot store your work, so a reload would lose it. Use Save to keep it as a file.",
            );
        }
    }
}
