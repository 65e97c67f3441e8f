//! Files that the user picks, drops or saves.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::sheet;
use tapsight_stimuli::dom::{self, listen};
use tapsight_stimuli::icon;
use web_sys::{DragEvent, File, FileList, HtmlInputElement};

/// The largest file that the studio opens. A browser tab has to hold several copies of a file in
/// memory.
const MAX_FILE_BYTES: f64 = 100e6;

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files
        .iter()
        .flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)))
        .collect()
}

fn within_limit(file: &File, limit: f64) -> Result<gloo::file::File, String> {
    if file.size() > limit {
        let megabytes = limit / 1e6;
        return Err(format!(
            "the studio opens files of up to {megabytes} MB; use the command line for this one"
        ));
    }
    Ok(file.clone().into())
}

async fn bytes(file: &File, limit: f64) -> Result<Vec<u8>, String> {
    gloo::file::futures::read_as_bytes(&*within_limit(file, limit)?)
        .await
        .map_err(|error| error.to_string())
}

/// Reads a file as UTF-8, or in the encoding that its byte-order mark names. An error names the
/// file.
pub async fn text(file: &File) -> Result<String, String> {
    let read = async {
        let text = gloo::file::futures::read_as_text(&*within_limit(file, MAX_FILE_BYTES)?)
            .await
            .map_err(|error| error.to_string())?;
        tapsight_data::check_decoded(&text).map_err(|cause| cause.to_string())?;
        Ok(text)
    };
    read.await
        .map_err(|cause: String| format!("{}: {cause}", file.name()))
}

/// Reads a file with `reader`. An error names the file.
pub async fn read<T, E: ToString>(
    file: &File,
    reader: impl FnOnce(Vec<u8>) -> Result<T, E>,
) -> Result<T, String> {
    read_at_most(file, MAX_FILE_BYTES, reader).await
}

/// Like [`read`], for a file that may have up to `limit` bytes.
pub async fn read_at_most<T, E: ToString>(
    file: &File,
    limit: f64,
    reader: impl FnOnce(Vec<u8>) -> Result<T, E>,
) -> Result<T, String> {
    bytes(file, limit)
        .await
        .and_then(|bytes| reader(bytes).map_err(|error| error.to_string()))
        .map_err(|cause| format!("{}: {cause}", file.name()))
}

/// A button that opens the browser's file chooser. `hook` is the name by which tests find it.
/// `take` is called with at least one file.
pub fn picker(
    hook: &'static str,
    label: &'static str,
    accept: &'static str,
    many: bool,
    take: impl Fn(Vec<File>) + 'static,
) -> AnyView {
    fn erased(
        hook: &'static str,
        label: &'static str,
        accept: &'static str,
        many: bool,
        take: Rc<dyn Fn(Vec<File>)>,
    ) -> AnyView {
        let picked = move |event| {
            let input: HtmlInputElement = event_target(&event);
            let files = listed(input.files());
            // Without this, picking the same file again would fire no event.
            input.set_value("");
            if !files.is_empty() {
                take(files);
            }
        };
        view! {
            <label class="button file">
                {icon(lu::LuFolderOpen)} <span>{label}</span>
                <input type="file" data-file=hook accept=accept multiple=many on:change=picked />
            </label>
        }
        .into_any()
    }
    erased(hook, label, accept, many, Rc::new(take))
}

/// Takes the files that are dropped anywhere in the window, for as long as the current component
/// lives.
pub fn on_drop(take: impl Fn(Vec<File>) + 'static) {
    let has_files = |event: &DragEvent| {
        event
            .data_transfer()
            .is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    listen(&window(), "dragover", move |event: &DragEvent| {
        if has_files(event) {
            event.prevent_default();
        }
    });
    listen(&window(), "drop", move |event: &DragEvent| {
        let files = listed(event.data_transfer().and_then(|data| data.files()));
        if !files.is_empty() {
            event.prevent_default();
            take(files);
        }
    });
}

/// Saves rows as CSV. Text that a spreadsheet would run as a formula is escaped.
pub fn save_csv(name: &str, rows: impl IntoIterator<Item = Vec<String>>) {
    dom::download(
        name,
        &[
            sheet::BYTE_ORDER_MARK.as_bytes(),
            &sheet::write(
                rows.into_iter()
                    .map(|row| row.iter().map(|cell| sheet::as_text(cell)).collect()),
            ),
        ]
        .concat(),
    );
}
