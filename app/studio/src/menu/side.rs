//! The controls beside the menu preview.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::list;
use tapsight_data::menu::Input;
use tapsight_data::model::Model;
use tapsight_project::menu::MenuDesign;
use tapsight_stimuli::changing;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, File};

use super::page::{Page, Sheet};
use super::{suggest, table};
use crate::models::picker::picker;
use crate::ui::controls::{button, choice, fault, labelled, select};
use crate::ui::{capitalised, counted, files, sentence};

/// Replaces a design with the labels and uses in a sheet, and says what was read.
fn import_sheet(page: Page, sheet: Sheet, count_column: Option<&str>) {
    let list = match list::read(&sheet.text, count_column) {
        Ok(list) => list,
        Err(cause) => {
            return page
                .studio
                .notices
                .fault(format!("{}: {cause}", sheet.name));
        }
    };
    let labels = counted(list.menu.items.len(), "label", "labels");
    let uses = match (list.has_counts, page.designs.are_two.try_get_untracked()) {
        (true, Some(true)) => " with their uses, which hold in both designs",
        (true, _) => " with their uses",
        (false, _) => "",
    };
    page.studio
        .notices
        .tell(format!("Read {labels}{uses}. {}", list.notes.join(" ")));
    page.studio
        .work
        .edit(|project| project.menus.set_list(sheet.side, &list));
    page.sheet
        .try_set((list.count_columns.len() > 1).then_some(Sheet {
            count_columns: list.count_columns,
            ..sheet
        }));
}

pub(super) fn open(page: Page, file: File) {
    let side = untrack(|| page.designs.side());
    spawn_local(async move {
        match files::text(&file).await {
            Ok(text) => import_sheet(
                page,
                Sheet {
                    name: file.name(),
                    text,
                    side,
                    count_columns: Vec::new(),
                },
                None,
            ),
            Err(message) => page.studio.notices.fault(message),
        }
    });
}

fn count_chooser(page: Page, sheet: Sheet) -> AnyView {
    let taken = Signal::stored(sheet.count_columns[0].clone());
    let choices = sheet
        .count_columns
        .iter()
        .map(|name| (name.clone(), name.clone()))
        .collect();
    let choose = move |name: String| import_sheet(page, sheet.clone(), Some(&name));
    labelled(
        "Uses from the column",
        select(
            "Uses from the column",
            "count-column",
            choices,
            taken,
            choose,
        ),
    )
}

pub(super) fn controls(page: Page) -> AnyView {
    let designs = page.designs;
    let side = move || untrack(|| page.designs.side());
    // Reads text that was copied from a spreadsheet, which has tabs between its cells. Returns
    // whether the text was such cells.
    let take_cells = move |text: &str| {
        let are_cells = text
            .lines()
            .filter(|line| line.trim_start().contains('\t'))
            .count()
            > 1;
        if are_cells {
            let name = "The pasted cells".into();
            import_sheet(
                page,
                Sheet {
                    name,
                    text: text.into(),
                    side: side(),
                    count_columns: Vec::new(),
                },
                None,
            );
        }
        are_cells
    };
    let paste = move |event: ClipboardEvent| {
        if take_cells(
            &event
                .clipboard_data()
                .and_then(|data| data.get_data("text/plain").ok())
                .unwrap_or_default(),
        ) {
            event.prevent_default();
        }
    };
    let write = move |text: String| {
        if !take_cells(&text) {
            designs.edit(side(), Some("typing"), |design| design.set_text(text));
        }
    };
    let inputs = Input::ALL.map(|input| (input, capitalised(input.name())));
    let organisation = move || {
        let menu = page.outcome(designs.side()).menu.read();
        let menu = menu.as_ref().ok()?;
        let subject = if menu.is_nested() {
            "top level"
        } else {
            "menu"
        };
        Some(format!("The {subject} is {}.", menu.organisation))
    };
    view! {
        <aside class="side">
            <div class="side-group">
                {designs.switch(|| {}, move |_| page.sheet.set(None))}
                <label class="control">
                    "Labels, one on each line"
                    <textarea
                        rows="10"
                        dir="auto"
                        spellcheck="false"
                        data-labels
                        prop:value=move || designs.with_chosen(|design| design.text.clone())
                        on:input=move |event| write(event_target_value(&event))
                        on:paste=paste
                    ></textarea>
                </label>
                {fault(
                    Signal::derive(move || {
                        page.outcome(designs.side()).menu.get().err().map(|cause| sentence(&cause))
                    }),
                )} <p class="help">
                    <span data-organisation>{organisation}</span>
                    " Indent to nest. A line of “-” or “## Heading” starts a group."
                </p>
                <div class="buttons">
                    {button("sort", "Sort A to Z")
                        .icon(lu::LuArrowDownAZ)
                        .does(move || designs.edit_chosen(MenuDesign::sort_by_label))}
                    {button("sort-by-use", "By use")
                        .icon(lu::LuArrowDownWideNarrow)
                        .does(move || designs.edit_chosen(MenuDesign::sort_by_use))}
                </div>
                {files::picker(
                    "usage",
                    "Labels and uses from CSV",
                    ".csv,.tsv,.txt",
                    false,
                    move |mut picked| open(page, picked.remove(0)),
                )}
                {changing(move || {
                    page.sheet.get().map(|sheet| count_chooser(page, sheet)).into_any()
                })}
                {choice(
                    "Input",
                    inputs,
                    move || page.input.get(),
                    move |input| page.studio.work.edit(|project| project.input = input),
                )}
            </div>
            {suggest::controls(page)}
            <div class="side-group">{picker(page.studio, Model::Menu.into())}</div>
            {table::opener(page.studio.models)}
        </aside>
    }
    .into_any()
}
