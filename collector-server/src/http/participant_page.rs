//! Fills the participant's page with the parts that cannot wait for its WebAssembly module: the
//! study's title and phrases, and what to say in case the module never runs.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, PreEscaped, html};
use tapsight_study::kinds::Kind;
use tapsight_study::phrases::{Phrase, Phrases, Section, fill};
use tapsight_study::session::recruiter::Exit;

use crate::embedded::Site;
use crate::kinds;
use crate::store::Study;

pub struct Page {
    /// The revision of the study that the page was made for, or 0.
    revision: u32,
    pub html: Bytes,
    pub gzipped: Bytes,
}

fn cannot_start(phrases: Phrases, exit: Exit) -> Markup {
    html! {
        h1 { (phrases.get(Phrase::CannotStartTitle)) }
        p { (phrases.get(Phrase::CannotStartConnection)) }
        p { (phrases.get(Phrase::CannotStartBrowser)) }
        @if let Some(code) = exit.code {
            p { (fill(phrases.get(Phrase::CannotStartCode), &[("code", &code)])) }
        }
        @if let Some(url) = exit.url {
            a.button href=(url) { (phrases.get(Phrase::CannotStartLeave)) }
        }
    }
}

impl Page {
    fn new(
        revision: u32,
        folder: &str,
        head: Markup,
        phrases: Phrases,
        sections: &[Section],
        exit: Exit,
    ) -> Self {
        let template = Site::get(&format!("participant/{folder}/index.html"))
            .expect("the build embeds the page");
        // Without a `<`, no phrase can end the script element.
        let table = serde_json::json!(phrases.for_page(sections))
            .to_string()
            .replace('<', "\\u003c");
        let head = html! {
            (head)
            script #phrases type="application/json" { (PreEscaped(table)) }
        };
        // The language tag has been checked to hold only letters, digits and hyphens.
        let language = format!(
            "lang=\"{}\" dir=\"{}\"",
            phrases.language(),
            phrases.direction()
        );
        let html = String::from_utf8_lossy(&template.data)
            .replacen("lang=\"en\"", &language, 1)
            .replacen("<title>Study</title>", &head.into_string(), 1)
            .replacen(
                "<!--cannot-start-->",
                &cannot_start(phrases, exit).into_string(),
                1,
            );

        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzipped = encoder
            .write_all(html.as_bytes())
            .and_then(|()| encoder.finish());
        Self {
            revision,
            html: html.into(),
            gzipped: gzipped.expect("writing to memory cannot fail").into(),
        }
    }

    /// The page in `folder` for a study that is not known, in English.
    pub fn without_study(folder: &str) -> Arc<Self> {
        let sections = Kind::ALL.map(|kind| kind.profile().phrases);
        let head = html! { title { "Study" } };
        Arc::new(Self::new(
            0,
            folder,
            head,
            Phrases::of_language("en"),
            &sections,
            Exit::default(),
        ))
    }

    fn of(study: &Study) -> Self {
        let definition = &study.definition;
        let shared = &definition.shared;
        let kind = definition.kind();
        let head = html! {
            title { (shared.title) }
            link rel="preload" href={ "../api/studies/" (definition.name) } as="fetch" crossorigin;
        };
        let folder = kinds::participant_page(kind);
        Self::new(
            study.revision,
            folder,
            head,
            shared.phrases(),
            &[kind.profile().phrases],
            shared.recruiter.wrong_device(),
        )
    }
}

/// The page that was last served for each study, by the study's name.
#[derive(Default)]
pub struct PageCache(Mutex<HashMap<String, Arc<Page>>>);

impl PageCache {
    pub fn last(&self, study: &str) -> Option<Arc<Page>> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(study)
            .cloned()
    }

    pub fn current(&self, study: &Study) -> Arc<Page> {
        let name = &study.definition.name;
        if let Some(page) = self
            .last(name)
            .filter(|page| page.revision == study.revision)
        {
            return page;
        }
        let page = Arc::new(Page::of(study));
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(name.clone(), page.clone());
        page
    }
}
