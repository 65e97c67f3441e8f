//! The controls beside the menu preview.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::menu::{Input, Organisation};
use tapsight_data::model::Model;
use tapsight_project::menu::MenuDesign;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, File};

use super::{Page, table};
use crate::models::picker::picker;
use crate::ui::controls::{button, choice, fault, help};
use crate::ui::{capitalised, counted, files, sentence};

fn adopt(page: Page, side: tapsight_project::Side, read: Result<MenuDesign, String>) {
    match read {
        Ok(menu) => {
            let (count, uses) = (
                menu.items().map_or(0, |items| items.len()),
                if menu.uses.is_empty() { "" } else { " with their uses" },
            );
            page.studio.notices.tell(format!("Read {}{uses}.", counted(count, "label", "labels")));
            page.designs.edit(side, None, |design| *design = menu);
        }
        Err(message) => page.studio.notices.fault(message),
    }
}

pub(super) fn open(page: Page, file: File) {
    let side = untrack(|| page.designs.side());
    spawn_local(async move {
        adopt(page, side, files::read(&file, |bytes| MenuDesign::read_sheet(tapsight_data::text(&bytes)?)).await)
    });
}

pub(super) fn controls(page: Page) -> AnyView {
    let (designs, side) = (page.designs, move || untrack(|| page.designs.side()));
    // Cells copied from a spreadsheet have tabs between them. Gives whether the text is such cells.
    let take_cells = move |text: &str| {
        let are_cells = text.lines().filter(|line| line.trim().contains('\t')).count() > 1;
        if are_cells {
            adopt(page, side(), MenuDesign::read_sheet(text).map_err(|cause| format!("The pasted cells: {cause}")));
        }
        are_cells
    };
    let paste = move |event: ClipboardEvent| {
        if take_cells(&event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default()) {
            event.prevent_default();
        }
    };
    let write = move |text: String| {
        if !take_cells(&text) {
            designs.edit(side(), Some("typing"), |it| it.set_text(text));
        }
    };
    let (organisations, inputs) =
        (Organisation::ALL.map(|it| (it, capitalised(it.name()))), Input::ALL.map(|it| (it, capitalised(it.name()))));
    let is_missorted = Memo::new(move |_| designs.with_chosen(MenuDesign::is_missorted));
    view! {
        <aside class="side">
            <div class="side-group">
                {designs.switch(|| {})}
                <label class="control">
                    "Labels, one on each line"
                    <textarea
                        rows="10"
                        dir="auto"
                        spellcheck="false"
                        data-labels
                        prop:value=move || designs.with_chosen(|it| it.text.clone())
                        on:input=move |event| write(event_target_value(&event))
                        on:paste=paste
                    ></textarea>
                </label>
                {fault(Signal::derive(move || page.outcome(designs.side()).items.get().err().map(|cause| sentence(&cause))))}
                <div class="buttons">
                    {button("sort", "Sort A to Z").icon(lu::LuArrowDownAZ).does(move || designs.edit_chosen(MenuDesign::sort_by_label))}
                    {button("sort-by-use", "By use").icon(lu::LuArrowDownWideNarrow).does(move || designs.edit_chosen(MenuDesign::sort_by_use))}
                </div>
                {files::picker("usage", "Labels and uses from CSV", ".csv,.tsv,.txt", false, move |mut picked| open(page, picked.remove(0)))}
                {choice("Organisation", organisations, move || designs.with_chosen(|it| it.organisation), move |chosen| designs.edit_chosen(|it| it.organise(chosen)))}
                {move || is_missorted.get().then(|| help("These times assume alphabetical order, and the labels are not in it."))}
                {choice("Input", inputs, move || page.input.get(), move |input| page.studio.work.edit(|project| project.input = input))}
            </div>
            <div class="side-group">{picker(page.studio, Model::Menu.into())}</div>
            {table::opener(page.studio.models)}
        </aside>
    }
    .into_any()
}
