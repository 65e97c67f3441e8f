//! The part of the "Run as study" dialog that asks what people should do with the screenshots.

use gloo::file::Blob;
use leptos::prelude::*;
use tapsight_data::named_enum;
use tapsight_data::picture::file::ending;
use tapsight_project::Side;
use tapsight_project::picture_study::PictureTask;
use tapsight_stimuli::changing;
use wasm_bindgen_futures::spawn_local;

use super::work::Work;
use crate::ui::controls::{choice, field, help};

named_enum! {
    pub enum Test { Click = "first-click", View = "five-seconds" }
}

/// Each design's picture, with its name in the study file.
pub type Files = Vec<(String, Blob)>;

#[derive(Clone, Copy)]
pub struct PictureOptions {
    work: Work,
    test: RwSignal<Test>,
    prompt: RwSignal<String>,
    not_targets: RwSignal<Vec<String>>,
    files: RwSignal<Result<Files, String>, LocalStorage>,
}

async fn read_files(work: Work) -> Result<Files, String> {
    let images = untrack(|| {
        work.with(|project| {
            project
                .study_pictures()
                .map(|all| Vec::from_iter(all.iter().map(|picture| picture.image.clone())))
        })
    })?;
    let mut files = Vec::new();
    for (side, image) in Side::ALL.into_iter().zip(images) {
        let file = work.originals.get(&image).await?;
        files.push((format!("{side}.{}", ending(&file.raw_mime_type())), file));
    }
    Ok(files)
}

impl PictureOptions {
    pub fn new(work: Work) -> Self {
        let files = RwSignal::new_local(Err("the pictures are being read".into()));
        spawn_local(async move { drop(files.try_set(read_files(work).await)) });
        Self {
            work,
            test: RwSignal::new(Test::Click),
            prompt: RwSignal::default(),
            not_targets: RwSignal::default(),
            files,
        }
    }

    pub fn files(self) -> Files {
        self.files.get_untracked().unwrap_or_default()
    }

    pub fn study_file(self, name: &str) -> Result<String, String> {
        let files = Vec::from_iter(self.files.get()?.into_iter().map(|(name, _)| name));
        let task = match self.test.get() {
            Test::Click => PictureTask::Click {
                prompt: self.prompt.get(),
                not_targets: self.not_targets.get(),
            },
            Test::View => PictureTask::View,
        };
        self.work
            .with(|project| project.picture_study_file(name, &task, &files))
    }

    fn targets(self) -> AnyView {
        let mut labels = Vec::new();
        for label in self.work.with(|project| {
            Vec::from_iter(
                project
                    .study_pictures()
                    .into_iter()
                    .flatten()
                    .flat_map(|picture| picture.labels()),
            )
        }) {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        if labels.is_empty() {
            return help(
                "You will get a map of the clicks. For a success rate too, first mark the right answer as an area.",
            );
        }
        let check = move |label: String| {
            let text = label.clone();
            let is_checked = !self.not_targets.read_untracked().contains(&label);
            let toggle = move |event| {
                let mut others = self.not_targets.write();
                others.retain(|other| *other != label);
                others.extend((!event_target_checked(&event)).then(|| label.clone()));
            };
            view! {
                <label class="checkbox" data-target=text.clone()>
                    <input type="checkbox" checked=is_checked on:change=toggle />
                    {text.clone()}
                </label>
            }
        };
        view! {
            <fieldset class="checks">
                <legend>"Right answers"</legend>
                {labels.into_iter().map(check).collect_view()}
            </fieldset>
        }
        .into_any()
    }

    pub fn view(self) -> AnyView {
        let details = move || match self.test.get() {
            Test::Click => (
                field(
                    "What should people click?",
                    "prompt",
                    "Where would you tap to sign up?",
                    self.prompt,
                ),
                self.targets(),
            )
                .into_any(),
            Test::View => help(
                "People see the picture for five seconds, and then say what it is for and what they remember.",
            ),
        };
        let tests = [(Test::Click, "First click"), (Test::View, "Five seconds")];
        (
            choice(
                "Test",
                tests,
                move || self.test.get(),
                move |test| self.test.set(test),
            ),
            changing(details),
        )
            .into_any()
    }
}
