//! The "Run as study" dialog. It makes a study file from the design, or a live study for someone
//! who has the researcher's token.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_project::{DesignKind, Project};
use tapsight_stimuli::dom;
use tapsight_study::api::research::StudyFile;
use wasm_bindgen_futures::spawn_local;

use super::run_pictures::PictureOptions;
use crate::route::Tab;
use crate::studio::Studio;
use crate::ui::controls::{button, fault, field, help, labelled};
use crate::ui::dialog::dialog;
use crate::ui::sentence;

fn form(
    Studio {
        work,
        client,
        route,
        ..
    }: Studio,
    kind: DesignKind,
) -> AnyView {
    let name = RwSignal::new(
        if kind == DesignKind::Menus {
            "my-menu"
        } else {
            "my-layout"
        }
        .to_string(),
    );
    let token = RwSignal::new(String::new());
    let refusal = RwSignal::new(None);
    let is_sending = RwSignal::new(false);
    let pictures = (kind == DesignKind::Screens && work.with(Project::shows_pictures))
        .then(|| PictureOptions::new(work));
    let file = Memo::new(move |_| match pictures {
        Some(options) => options.study_file(name.read().trim()),
        None => work.with(|project| project.study_file(kind, name.read().trim())),
    });
    let download_pictures = move || {
        for (name, file) in pictures.map(PictureOptions::files).unwrap_or_default() {
            dom::save_blob(&name, file);
        }
    };
    let download = move || {
        file.get_untracked().into_iter().for_each(|file| {
            dom::download(
                &format!("{}.toml", name.read_untracked().trim()),
                file.as_bytes(),
            )
        })
    };
    let launch = move || {
        let Ok(file) = file.get_untracked() else {
            return;
        };
        if !token.read_untracked().is_empty() {
            client.sign_in(&token.get_untracked());
        }
        is_sending.set(true);
        spawn_local(async move {
            match client
                .add_study(
                    StudyFile {
                        file,
                        ..StudyFile::default()
                    },
                    pictures.map(PictureOptions::files).unwrap_or_default(),
                )
                .await
            {
                Ok(name) => route.go(Tab::Studies, &format!("?study={name}")),
                Err(message) => drop((refusal.try_set(Some(message)), is_sending.try_set(false))),
            }
        });
    };
    let token_field = move || {
        let input = view! {
            <input
                type="password"
                name="token"
                autocomplete="off"
                placeholder="What the command “tapsight token” prints"
                bind:value=token
            />
        };
        (route.has_server && !client.has_token())
            .then(|| labelled("The researcher's token, for a live study", input.into_any()))
    };
    let are_two = work.with(|project| {
        if kind == DesignKind::Menus {
            project.menus.b.is_some()
        } else {
            project.screens.b.is_some()
        }
    });
    view! {
        {help(
            if are_two {
                "Each participant gets design A or design B, in turn."
            } else {
                "Every participant gets this design."
            },
        )}
        {(kind == DesignKind::Menus)
            .then(|| help(
                "To keep the study short, unequal uses are evened out: each item that is used at \
                 all comes in every block.",
            ))}
        {pictures.map(PictureOptions::view)}
        {field("Name, for the study's link", "name", "", name)}
        {fault(
            Signal::derive(move || file.get().err().map(|cause| sentence(&cause)).or(refusal.get())),
        )}
        {move || {
            file.get()
                .ok()
                .map(|file| {
                    view! {
                        <details>
                            <summary>"The study file"</summary>
                            <pre>{file}</pre>
                        </details>
                    }
                })
        }}
        {token_field}
        {help(
            match route.has_server {
                true => {
                    "A live study sends the design to this server. It starts closed, so that you \
                     can read its consent text and pilot it first."
                }
                false => {
                    "Run the file with “tapsight study add”, or open it on a Tapsight server's \
                     Studies page."
                }
            },
        )}
        <footer>
            {button("study-file", "Download the study file")
                .icon(lu::LuDownload)
                .disabled(move || file.read().is_err())
                .does(download)}
            {pictures
                .map(|_| {
                    button("study-pictures", "Its pictures")
                        .icon(lu::LuDownload)
                        .disabled(move || file.read().is_err())
                        .does(download_pictures)
                })}
            {route
                .has_server
                .then(|| {
                    button("launch", "Create a live study")
                        .primary()
                        .disabled(move || file.read().is_err() || is_sending.get())
                        .does(launch)
                })}
        </footer>
    }
    .into_any()
}

/// The "Run as study" button, with its dialog.
pub fn opener(studio: Studio, kind: DesignKind) -> AnyView {
    let open = RwSignal::new(false);
    (
        button("run", "Run as study")
            .icon(lu::LuFlaskConical)
            .primary()
            .does(move || open.set(true)),
        dialog(open, "Run as study", move || form(studio, kind)),
    )
        .into_any()
}
