//! Has the model search for a better order of design A, and shows it as design B.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::menu::{Freedom, Input, Menu};
use tapsight_project::Side;
use tapsight_project::menu::MenuDesign;
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::changing;
use wasm_bindgen_futures::spawn_local;

use super::page::Page;
use crate::ui::controls::{button, checkbox, help};

#[derive(Clone, Copy)]
struct Searches {
    page: Page,
    /// Counts the searches that were begun or cancelled. Only the latest goes on.
    latest: StoredValue<u32>,
    /// How far the running search has come, if there is one.
    progress: RwSignal<Option<f32>>,
}

impl Searches {
    fn cancel(self) {
        *self.latest.write_value() += 1;
        self.progress.set(None);
    }

    fn show(self, given: &Menu, suggested: &Menu, input: Input) {
        let Page {
            studio, designs, ..
        } = self.page;
        if suggested.items == given.items {
            return studio
                .notices
                .tell("The model finds no quicker order than design A's.");
        }
        studio
            .work
            .edit(|project| project.menus.b = Some(MenuDesign::of(suggested)));
        designs.choose(Side::B);
        studio.notices.tell(format!("Design B is the quickest order that the model found for {input}. “Run as study” tests it on people."));
    }

    fn begin(self, frees_groups: bool, frees_parents: bool) {
        let page = self.page;
        let Ok(given) = page.outcome(Side::A).menu.get_untracked() else {
            return;
        };
        let input = page.input.get_untracked();
        let pins = untrack(|| page.designs.with(Side::A, |design| design.pinned(&given)));
        self.cancel();
        self.progress.set(Some(0.0));
        let number = self.latest.get_value();
        spawn_local(async move {
            let mut request = Request::Suggest {
                menu: given.clone(),
                input,
                freedom: Freedom {
                    pins,
                    frees_groups,
                    frees_parents,
                },
            };
            loop {
                let reply = page.studio.models.ask(request).await;
                // The page may have been left in the meantime.
                if self.latest.try_get_value() != Some(number) {
                    return;
                }
                match reply {
                    Ok(Answer::Searching(share)) => {
                        self.progress.set(Some(share));
                        request = Request::KeepSearching;
                        continue;
                    }
                    Ok(Answer::Suggested(suggested)) => self.show(&given, &suggested, input),
                    other => other
                        .err()
                        .into_iter()
                        .for_each(|cause| page.studio.notices.fault(cause)),
                }
                return self.progress.set(None);
            }
        });
    }
}

pub(super) fn controls(page: Page) -> AnyView {
    let searches = Searches {
        page,
        latest: StoredValue::new(0),
        progress: RwSignal::new(None),
    };
    let menu = page.outcome(Side::A).menu;
    // An order for a menu that has changed since would be of no use.
    Effect::watch(
        move || (menu.track(), page.input.track()),
        move |_, _, _| searches.cancel(),
        false,
    );

    let frees_groups = RwSignal::new(false);
    let frees_parents = RwSignal::new(false);
    let is_searching = Memo::new(move |_| searches.progress.read().is_some());
    let has_groups = Memo::new(move |_| {
        menu.read()
            .iter()
            .flat_map(|menu| &menu.items)
            .any(|item| item.starts_group)
    });
    let is_nested = Memo::new(move |_| menu.read().as_ref().is_ok_and(Menu::is_nested));
    let suggest = button("suggest", "Suggest an order")
        .icon(lu::LuWandSparkles)
        .primary()
        .disabled(move || menu.read().is_err() || is_searching.get())
        .does(move || searches.begin(frees_groups.get_untracked(), frees_parents.get_untracked()));
    let status = move || match is_searching.get() {
        true => view! {
            <div class="buttons">
                <progress aria-label="Searching" value=move || searches.progress.get()></progress>
                {button("cancel-suggestion", "Cancel").does(move || searches.cancel())}
            </div>
        }
        .into_any(),
        false => help(
            "It reorders design A for its uses, around any pinned items, and takes the place of design B.",
        ),
    };
    view! {
        <div class="side-group">
            {suggest} {changing(status)}
            {move || {
                has_groups
                    .get()
                    .then(|| checkbox("Items may leave their groups", "free-groups", frees_groups))
            }}
            {move || {
                is_nested
                    .get()
                    .then(|| checkbox(
                        "Items may leave their parents",
                        "free-parents",
                        frees_parents,
                    ))
            }}
        </div>
    }
    .into_any()
}
