//! `tapsight study`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use tapsight_study::phrases::{Phrases, shipped_languages};

use super::location::{StoreLocation, StudyName};
use super::output::{print, print_csv};
use crate::services::pictures::{NewStudy, Source};
use crate::services::studies::{self, Replace};
use crate::{files, pictures};

#[derive(Subcommand)]
pub enum Study {
    /// Add a study from its file, and print the path of its link
    #[command(after_help = "Example: tapsight study add docs/examples/bailly-lab.toml")]
    Add {
        /// A study file, with any pictures that it names beside it
        #[arg(value_name = "FILE.toml")]
        file: PathBuf,
        /// Revise the study of this name; sessions keep the definition that they began under
        #[arg(long)]
        replace: bool,
        #[command(flatten)]
        location: StoreLocation,
    },
    /// Print each study's conditions and counts as CSV
    #[command(after_help = "Example: tapsight study list")]
    List(StoreLocation),
    /// Take no new participants; those who have begun can finish
    #[command(after_help = "Example: tapsight study close menu")]
    Close(StudyName),
    /// Take new participants again
    #[command(after_help = "Example: tapsight study open menu")]
    Open(StudyName),
    /// Print every phrase that a participant can see, as a [texts] table to translate
    #[command(after_help = "Example: tapsight study texts --language de")]
    Texts {
        /// The language to start from
        #[arg(long, value_name = "CODE", default_value = "en", value_parser = shipped_languages())]
        language: String,
    },
}

fn set_closed(named: &StudyName, closed: bool) -> Result<()> {
    named.location.with_store(false, async |store| {
        store.named_study(&named.study).await?;
        store.set_closed(&named.study, closed).await
    })
}

impl Study {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Add {
                file,
                replace,
                location,
            } => {
                let beside_file = |name: &str| pictures::read_beside(&file, name).map(Source::File);
                let study = files::parse(&file, |text| NewStudy::read(text, beside_file))?;
                let definition = &study.definition;
                location.with_store(true, async |store| {
                    let replace = if replace {
                        Replace::Always
                    } else {
                        Replace::Never("choose another name, or pass --replace")
                    };
                    studies::add_study(store, &study, replace, false)
                        .await
                        .map_err(anyhow::Error::from)
                        .with_context(|| file.display().to_string())?;
                    definition
                        .warnings()
                        .iter()
                        .for_each(|warning| eprintln!("{warning}"));
                    let name = &definition.name;
                    if store.named_study(name).await?.closed {
                        eprintln!("The study is closed. `tapsight study open {name}` opens it.");
                    }
                    print(format!(
                        "/s/{}{}\n",
                        definition.name,
                        definition.shared.recruiter.service.link_query()
                    ))
                })
            }
            Self::List(location) => location.with_store(false, async |store| {
                let mut rows = Vec::new();
                for overview in studies::overviews(store).await? {
                    let state = overview.state();
                    for tally in overview.tallies {
                        let [started, active, finished] =
                            [tally.started, tally.active, tally.finished]
                                .map(|count| count.to_string());
                        rows.push([
                            overview.name.clone(),
                            state.into(),
                            tally.condition,
                            started,
                            active,
                            finished,
                        ]);
                    }
                }
                print_csv(
                    [
                        "study",
                        "state",
                        "condition",
                        "started",
                        "active",
                        "finished",
                    ],
                    rows,
                )
            }),
            Self::Close(named) => set_closed(&named, true),
            Self::Open(named) => set_closed(&named, false),
            Self::Texts { language } => print(Phrases::of_language(&language).write()),
        }
    }
}
