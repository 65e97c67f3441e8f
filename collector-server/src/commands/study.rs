//! `tapsight study`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use tapsight_study::definition::Definition;

use super::{Place, print, print_csv};
use crate::files;
use crate::research::{self, Replace};

#[derive(Subcommand)]
pub enum Study {
    /// Add a study from its file, and print the path of its link
    #[command(after_help = "Example: tapsight study add docs/examples/bailly-lab.toml")]
    Add {
        /// A study file
        #[arg(value_name = "FILE.toml")]
        file: PathBuf,
        /// Revise the study of this name; sessions keep the definition that they began under
        #[arg(long)]
        replace: bool,
        #[command(flatten)]
        place: Place,
    },
    /// Print each study's conditions and counts as CSV
    #[command(after_help = "Example: tapsight study list")]
    List(Place),
    /// Take no new participants; those who have begun can finish
    #[command(after_help = "Example: tapsight study close menu")]
    Close(Named),
    /// Take new participants again
    #[command(after_help = "Example: tapsight study open menu")]
    Open(Named),
}

#[derive(Args)]
pub struct Named {
    /// The study's name
    pub study: String,
    #[command(flatten)]
    pub(super) place: Place,
}

impl Named {
    fn set_closed(&self, closed: bool) -> Result<()> {
        self.place.with_store(false, async |store| {
            store.named_study(&self.study).await?;
            store.set_closed(&self.study, closed).await
        })
    }
}

impl Study {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Add {
                file,
                replace,
                place,
            } => {
                let (definition, text) = files::parse(&file, |text| {
                    Definition::read(text).map(|it| (it, text.to_string()))
                })?;
                place.with_store(true, async |store| {
                    let replace = if replace {
                        Replace::Always
                    } else {
                        Replace::Never("choose another name, or pass --replace")
                    };
                    research::add_study(store, &definition, &text, replace, false)
                        .await
                        .map_err(anyhow::Error::from)
                        .with_context(|| file.display().to_string())?;
                    let name = &definition.name;
                    if store.named_study(name).await?.closed {
                        eprintln!("The study is closed. `tapsight study open {name}` opens it.");
                    }
                    print(format!(
                        "/s/{}{}\n",
                        definition.name,
                        definition.recruiter.service.link_query()
                    ))
                })
            }
            Self::List(place) => place.with_store(false, async |store| {
                let mut rows = Vec::new();
                for study in store.studies().await? {
                    let overview = research::overview_of(store, &study).await?;
                    let state = overview.state();
                    for tally in overview.tallies {
                        let [started, active, finished] =
                            [tally.started, tally.active, tally.finished]
                                .map(|count| count.to_string());
                        rows.push([
                            study.definition.name.clone(),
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
            Self::Close(named) => named.set_closed(true),
            Self::Open(named) => named.set_closed(false),
        }
    }
}
